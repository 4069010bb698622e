use crate::lab::{Lab, assert_has};

const COLLECTION: &str = "k3/3R/2K1/4 w - - id \"kept\";
k3/3R/2K1/4 b - - id \"black\";
rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq -
k3/3R/2K1/3R w - -
4k3/8/8/8/8/8/8/4K2R w H - 0 1
1k2/4/4/K2R w - -
";
const COUNTS: &str =
    "4 of 6 positions: 2 with other material, 1 with Black to move, 1 with castling rights";

fn solved(lab: &Lab, arguments: &str) -> Vec<String> {
    lab.run(&format!("solve {arguments} --csv rows.csv"));
    let rows = lab.rows("rows.csv");
    rows.iter().map(|row| format!("{}: {}", row["problem"], row["position"])).collect()
}

#[test]
fn unusable_positions_are_skipped_on_request_wherever_problems_are_read() {
    let lab = Lab::new();
    lab.write("all.epd", COLLECTION);
    lab.write("game.pgn", "[FEN \"k3/3R/2K1/4 w\"] *");
    for command in [
        "solve all.epd",
        "train all.epd --epochs 0",
        "problems --count 1 --exclude all.epd",
        "check game.pgn --problems all.epd",
    ] {
        let refusal = lab.fails(command);
        assert_has(&refusal, "all.epd:2: black has Black to move");
        assert_has(&refusal, "--skip-unusable");
        let (_, warnings) = lab.exits(0, &format!("{command} --skip-unusable"));
        assert_has(&warnings, &format!("all.epd: skipped {COUNTS}"));
    }
    assert_eq!(solved(&lab, "all.epd --skip-unusable"), ["kept: Kc2 Rd3 ka4", "P6: Ka1 Rd1 kb4"]);

    let study = "problem = \"endgame\"\n[settings]\ntrain = \"all.epd\"\n";
    lab.write("study.toml", study);
    assert_has(&lab.fails("run study.toml --dry-run"), "skip-unusable = true");
    lab.write("study.toml", format!("{study}skip-unusable = true"));
    assert_has(&lab.exits(0, "run study.toml --dry-run").1, COUNTS);

    lab.write("misprint.epd", COLLECTION.replace("1k2/", "1k3/"));
    assert_has(&lab.fails("solve misprint.epd --skip-unusable"), "misprint.epd:6: P6 rank 4");
    lab.write("none.epd", "k3/3R/2K1/4 b");
    assert_has(&lab.fails("solve none.epd --skip-unusable"), "no problem is left");
}

#[test]
fn a_table_gives_its_column_of_positions() {
    let lab = Lab::new();
    let expected = ["#1: Kc2 Rd3 ka4", "b, c: Ka1 Rd1 kb4"];
    for table in [
        "id,FEN,note\n#1,k3/3R/2K1/4 w - - 0 1,edge\n\"b, c\",\"1k2/4/4/K2R w\",\"two\nlines\"\n",
        "Week 3;;\r\n\"Fen\";Rating;Name\r\nk3/3R/2K1/4;1,5;#1\r\n;;\r\n1k2/4/4/K2R w;2;b, c",
    ] {
        lab.write("table.csv", table);
        assert_eq!(solved(&lab, "table.csv"), expected);
    }
    lab.write("results.csv", lab.read("rows.csv"));
    assert_eq!(solved(&lab, "results.csv"), expected);
    lab.write("table.csv", "id,fen\n1,k3/3R/2K1/4 w\n2,soon\n");
    assert_has(&lab.fails("solve table.csv"), "table.csv:3: 'soon' is not a position");
}

#[test]
fn two_sizes_in_a_training_name_both_files() {
    let lab = Lab::new();
    lab.write("a.txt", lab.run("problems --count 1 --size 4"));
    lab.write("b.txt", lab.run("problems --count 1 --size 5"));
    lab.write(
        "study.toml",
        "problem = \"endgame\"\n[settings]\ntrain = \"a.txt\"\ntest = \"b.txt\"",
    );
    for command in ["train a.txt --test b.txt", "run study.toml --dry-run"] {
        let refusal = lab.fails(command);
        assert_has(&refusal, "b.txt: P001 is on 5×5, but P001 of ");
        assert_has(&refusal, "a.txt is on 4×4");
    }
}

#[test]
fn names_that_pandas_reads_as_missing_are_warned_of() {
    let lab = Lab::new();
    lab.write("a.txt", "NA: k3/3R/2K1/4 w");
    assert_has(&lab.exits(0, "solve a.txt").1, "a.txt:1: pandas reads the name 'NA' as a missing");
    lab.write("study.toml", "problem = \"endgame\"\n[[cases]]\nname = \"None\"");
    assert_has(&lab.exits(0, "run study.toml --dry-run").1, "pandas reads the name 'None'");
}

#[test]
fn an_input_with_a_misprint_is_not_replaced_but_an_output_is() {
    let lab = Lab::new();
    let solve = "solve --fen k3/3R/2K1/4";
    for text in [
        "1\nmine\nBK -- -- --\n-- -- -- WX\n-- -- WK --\n-- -- -- --",
        COLLECTION,
        "RQ -- --\n-- GX --\n-- -- BP",
    ] {
        lab.write("input.txt", text);
        assert_has(&lab.fails(&format!("{solve} --csv input.txt")), "is not replaced");
    }
    for file in ["a.txt", "a.svg", "a.html"].repeat(2) {
        lab.run(&format!("{solve} --out {file} --csv a.csv"));
        lab.run(&format!("check {file} --csv b.csv"));
    }
}
