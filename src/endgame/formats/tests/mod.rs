//! Reading what others have written: problems in every notation, and games for the referee.

mod damage;
mod diagram_games;
mod games;
mod notations;
mod pgn_games;
mod printing;
mod problem_files;
