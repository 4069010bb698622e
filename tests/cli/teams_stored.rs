//! An evolution that version 1 stored, beside what version 1 made of it two generations later.

use std::fs;
use std::path::Path;

use crate::lab::Lab;

/// Its operators are still at their first revision, so a misread generator would show.
#[test]
fn a_stored_evolution_goes_on_with_the_released_rows() {
    let (lab, fixture) = (Lab::new(), Path::new("tests/fixtures/v1-teams"));
    let results = ["generations.csv", "front.csv", "operators.csv"];
    let copy = |name: String| lab.write(&name, fs::read(fixture.join(&name)).unwrap());
    results.iter().chain(&["experience.bin"]).for_each(|name| copy(format!("run/{name}")));

    let (_, notes) = lab.exits(0, "teams evolve --run run --more 2");
    assert!(!notes.contains("warning") && !notes.contains("revision"), "{notes}");
    for name in results {
        copy(format!("next/{name}"));
        assert_eq!(lab.rows(&format!("run/{name}")), lab.rows(&format!("next/{name}")));
    }
}
