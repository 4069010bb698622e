//! Experience files that are not as they were written.

use std::fs;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::lab::{Lab, assert_has};

const VERSION: usize = 8;
const CHECKSUM: std::ops::Range<usize> = 12..16;
const PAYLOAD: usize = 24;

fn small_training(lab: &Lab) -> Vec<u8> {
    lab.run("train --run run --epochs 1 --budget 70");
    fs::read(lab.path("run/experience.bin")).unwrap()
}

/// Gives changed contents the right checksum, as a faulty writer would.
fn reseal(bytes: &mut [u8]) {
    let checksum = crc32fast::hash(&bytes[PAYLOAD..]);
    bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn every_truncation_and_every_damaged_byte_is_refused() {
    let lab = Lab::new();
    let bytes = small_training(&lab);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let assert_refused = |bytes: &[u8]| {
        fs::write(lab.path("bad.bin"), bytes).unwrap();
        assert_has(
            &rooklab::Lab::new().open(lab.path("bad.bin")).unwrap_err().to_string(),
            "bad.bin is ",
        );
    };
    for at in 0..bytes.len() {
        assert_refused(&bytes[..at]);
        let mut damaged = bytes.clone();
        damaged[at] ^= rng.random_range(1..=u8::MAX);
        assert_refused(&damaged);
    }
    assert_refused(&[&bytes[..], &[0]].concat());
}

#[test]
fn damaged_and_newer_runs_are_refused_by_name_and_left_untouched() {
    let lab = Lab::new();
    let sound = small_training(&lab);
    let logged = lab.read("run/results.csv");
    for (at, cause) in [(VERSION, "is from a newer rooklab"), (sound.len() / 2, "is damaged")] {
        let mut bytes = sound.clone();
        bytes[at] = bytes[at].wrapping_add(1);
        lab.write("run/experience.bin", &bytes);
        for command in [
            "train --run run --more 1",
            "train --from run",
            "solve --experience run",
            "inspect run",
        ] {
            assert_has(&lab.fails(command), &format!("run/experience.bin {cause}"));
        }
        assert!(fs::read(lab.path("run/experience.bin")).unwrap() == bytes);
        assert_eq!(lab.read("run/results.csv"), logged);
    }
}

#[test]
fn nonsense_under_a_right_checksum_causes_no_panic() {
    let lab = Lab::new();
    let training = small_training(&lab);
    lab.run("teams evolve --size 3 --generations 1 --run teams");
    let evolution = fs::read(lab.path("teams/experience.bin")).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let cases: u32 = std::env::var("FORGERIES").map_or(60, |cases| cases.parse().unwrap());
    for (sound, command) in [(training, "train"), (evolution, "teams evolve")] {
        for _ in 0..cases {
            let mut bytes = sound.clone();
            // Settings and counters come first, and deserve most of the attention.
            let at =
                PAYLOAD + ((bytes.len() - PAYLOAD) as f64 * rng.random::<f64>().powi(3)) as usize;
            let end = bytes.len().min(at + rng.random_range(1..=4));
            bytes[at..end].fill([0, 1, 0xff, rng.random()][rng.random_range(0..4)]);
            reseal(&mut bytes);
            let _ = fs::remove_dir_all(lab.path("forged"));
            lab.write("forged/experience.bin", bytes);
            let output = lab
                .command(&format!("{command} --run forged --more 1 --time-limit 1"))
                .output()
                .unwrap();
            assert!(
                matches!(output.status.code(), Some(0 | 1)),
                "byte {at}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
}

#[test]
fn a_model_for_another_heuristic_needs_training_and_the_table_stays() {
    let name = b"box-1";
    let lab = Lab::new();
    lab.run("train --run run --epochs 1");
    let mut bytes = fs::read(lab.path("run/experience.bin")).unwrap();
    let at = bytes.windows(name.len()).position(|window| window == name).unwrap();
    bytes[at] = b'X';
    reseal(&mut bytes);
    lab.write("run/experience.bin", bytes);

    let (summary, warning) = lab.exits(0, "solve --summary --experience run");
    assert_has(&summary, "52 positions generated");
    assert_has(&warning, "needs training again");
    assert_has(&lab.exits(0, "train --run run --more 1").1, "needs training again");
    assert!(!lab.exits(0, "solve --experience run").1.contains("warning"));
}

#[test]
fn comparing_reporting_and_repeating_a_study_decode_no_state() {
    for settings in ["'endgame'\nsettings.epochs = 1", "'teams'\nsettings.generations = 1"] {
        let lab = Lab::new();
        lab.write("a.toml", format!("problem = {settings}"));
        lab.run("run a.toml --out study");
        let outputs = || ["study/study.csv", "study/report.html"].map(|file| lab.read(file));
        let (sound, compared) = (outputs(), lab.run("compare study --csv -"));

        let run = format!("study/{}", lab.rows("study/study.csv")[0]["run"]);
        let mut bytes = fs::read(lab.path(&run).join("experience.bin")).unwrap();
        let record = u64::from_le_bytes(bytes[PAYLOAD..][..8].try_into().unwrap()) as usize;
        bytes[PAYLOAD + 8 + record..].fill(0xff);
        reseal(&mut bytes);
        lab.write(&format!("{run}/experience.bin"), bytes);

        assert_has(&lab.fails(&format!("inspect {run}")), "damaged");
        lab.run("run a.toml --out study");
        assert!(outputs() == sound && lab.run("compare study --csv -") == compared);
    }
}
