//! An outside solver that uses nothing of rooklab's: breadth-first search over the protocol.
//!
//! ```sh
//! cargo build --release --example solver
//! rooklab solve --budget 1000000 --solver target/release/examples/solver
//! ```

use std::collections::{HashSet, VecDeque};
use std::io;

use serde_json::{Value, json};

fn main() -> io::Result<()> {
    while let Some(message) = receive()? {
        match message["type"].as_str() {
            Some("problem") => {
                let (mate, tried) = search(&message["position"])?;
                eprintln!("tried {tried} moves for {}", message["name"]);
                println!("{}", json!({"type": "done", "mate": mate}));
            }
            Some("save") => println!("{}", json!({"type": "saved", "state": null})),
            _ => {}
        }
    }
    Ok(())
}

/// The id of the nearest mate, or null, and the moves that were tried on the way.
fn search(start: &Value) -> io::Result<(Value, usize)> {
    let pieces = |place: &Value| ["king", "rook", "black"].map(|piece| place[piece].clone());
    let mut seen = HashSet::from([pieces(start)]);
    let mut frontier = VecDeque::from([start["id"].clone()]);
    let mut tried = 0;
    while let Some(id) = frontier.pop_front() {
        // Rust flushes standard output at each line's end. Most languages must be told to.
        println!("{}", json!({"type": "try", "of": id}));
        let reply = receive()?.ok_or(io::ErrorKind::UnexpectedEof)?;
        let results = reply["results"].as_array().ok_or(io::ErrorKind::InvalidData)?;
        tried += results.len();
        for result in results {
            if result["outcome"] == "mate" {
                return Ok((result["id"].clone(), tried));
            }
            if result["outcome"] == "continues" && seen.insert(pieces(result)) {
                frontier.push_back(result["id"].clone());
            }
        }
        if reply["left"] == 0 {
            break;
        }
    }
    Ok((Value::Null, tried))
}

fn receive() -> io::Result<Option<Value>> {
    io::stdin().lines().next().map(|line| Ok(serde_json::from_str(&line?)?)).transpose()
}
