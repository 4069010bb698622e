"""The game that an agent learns in: its rules, its counter, and its Gymnasium form."""

import warnings

import chess
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support import command, in_an_epoch, rows

import rooklab

GAME = "rooklab.gym:rooklab/Endgame-v0"
TR03 = [5, 3, 8, 2, 6, 1]


def every_position(size):
    grid = np.indices([size] * 6).reshape(6, -1).T + 1
    king, rook, black = grid[:, :2], grid[:, 2:4], grid[:, 4:]
    in_line = (rook == black).any(axis=1)
    shields = (np.minimum(rook, black) <= king) & (king <= np.maximum(rook, black))
    is_check = in_line & ~shields.all(axis=1)
    return grid[(abs(king - black).max(axis=1) > 1) & (king != rook).any(axis=1) & ~is_check]


def test_the_whole_game_has_the_known_moves_and_costs_exactly_those():
    def learn(env):
        positions = every_position(8)
        assert len(positions) == 175_168
        row, actions = np.nonzero(env.legal(positions))
        _, outcomes = env.step(positions[row], actions)
        ends = [rooklab.MATE, rooklab.STALEMATE, rooklab.ROOK_LOST, rooklab.HELD_OUT]
        assert [(outcomes == end).sum() for end in ends] == [1512, 1036, 261_204, 0]
        assert env.left == 4_000_000 - 3_383_416

    run = in_an_epoch(learn, size=8, epoch_cost=4_000_000)
    assert run.epochs[-1]["learning_generated"] == 3_383_416


def test_actions_are_the_moves_of_python_chess():
    def square(x, y):
        return chess.square(x - 1, 8 - y)

    def learn(env):
        for position in env.starts(100).tolist():
            king_x, king_y, rook_x, rook_y, *_ = position
            king, rook, black = (square(*position[at : at + 2]) for at in (0, 2, 4))
            board = chess.Board(None)
            board.set_piece_map(dict(zip([king, rook, black], map(chess.Piece.from_symbol, "KRk"))))
            steps = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)]
            moves = [(king, square(king_x + dx, king_y + dy)) for dx, dy in steps]
            moves += [(rook, square(x, rook_y)) for x in range(1, 9)]
            moves += [(rook, square(rook_x, y)) for y in range(1, 9)]
            actions = np.flatnonzero(env.legal([position]))
            legal = {(move.from_square, move.to_square) for move in board.legal_moves}
            assert {moves[action] for action in actions} == legal
            for action, after, outcome in zip(actions, *env.step([position] * len(legal), actions)):
                board.push(chess.Move(*moves[action]))
                assert (outcome == rooklab.MATE) == board.is_checkmate()
                if outcome == rooklab.CONTINUES:
                    assert board.king(chess.WHITE) == square(*after[:2])
                    assert chess.Move(black, square(*after[4:])) in board.legal_moves
                else:
                    assert after.tolist() == position
                board.pop()

    in_an_epoch(learn, size=8)


def test_test_starts_are_never_drawn_played_or_counted():
    held_out, paid = set(), []

    def learn(env):
        positions = every_position(4)
        _, outcomes = env.step(positions, env.legal(positions).argmax(axis=1))
        held_out.update(map(tuple, positions[outcomes == rooklab.HELD_OUT].tolist()))
        drawn = set(map(tuple, env.starts(20_000).tolist()))
        assert drawn == set(map(tuple, positions.tolist())) - held_out
        assert env.left == 0
        paid.append(len(drawn))

    run = in_an_epoch(learn, test_random=40, epoch_cost=len(every_position(4)) - 40)
    names = {"K{} R{} k{}".format(*squares(position)) for position in held_out}
    assert names == {row["position"] for row in run.results if row["set"] == "test"}
    assert [run.epochs[-2]["learning_generated"]] == paid


def squares(position):
    return [f"{'abcd'[x - 1]}{5 - y}" for x, y in zip(position[::2], position[1::2])]


def test_what_is_refused_is_named_and_costs_nothing():
    def learn(env):
        assert (env.size, env.seed, env.epoch, env.left) == (8, 7, 1, 3)
        assert env.problems.shape == (13, 6) and env.problems[2].tolist() == TR03
        for positions, actions, error, cause in [
            ([TR03] * 4, [10] * 4, rooklab.OutOfBudgetError, "costs 4, and 3 are left"),
            ([TR03] * 2, [10, 15], ValueError, r"row 1: the action 15 is illegal in \[5, 3, 8,"),
            ([[5, 3, 8, 2, 5, 2]], [0], ValueError, "the kings touch"),
            ([[0, 3, 8, 2, 6, 1]], [0], ValueError, "from 1 to 8, but one is 0"),
            ([TR03], [266], ValueError, "from 0 to 23, but one is 266"),
            ([TR03], [10.0], TypeError, "must be integers"),
            (TR03, [10], ValueError, r"\(count, 6\), not \(6,\)"),
            ([TR03], [10, 10], ValueError, r"shape \(1,\), not \(2,\)"),
        ]:
            with pytest.raises(error, match=cause):
                env.step(positions, actions)
        assert env.step([], [])[0].shape == (0, 6) and env.left == 3
        assert env.step([TR03], [10])[0].tolist() == [[5, 3, 3, 2, 5, 1]]
        env.step([TR03] * 3, [10] * 3)
        pytest.fail("the last batch does not fit, which ends the epoch")

    run = in_an_epoch(learn, size=None, random=None, seed=7, epoch_cost=3)
    assert run.epochs[-1]["learning_generated"] == 1


def test_both_gymnasium_environments_keep_its_contract():
    with gymnasium.make(GAME, size=6) as game, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(game.unwrapped)
    in_an_epoch(lambda env: check_env(env.gym()))


def test_a_gymnasium_game_is_won_lost_and_rendered():
    with gymnasium.make(GAME) as game:
        game.reset(options={"position": TR03})
        assert game.step(15)[1:4] == (-1.0, True, False)
        assert game.step(15)[4]["outcome"] == "illegal"
        game.reset(options={"position": TR03})
        with open("board.txt", "w") as file:  # noqa: PTH123
            file.write(f"1\nTR03\n{game.render()}")
        assert game.step(10)[1:4] == (0.0, False, False)
        position, reward, is_over, _, info = game.step(16)
        assert (position.tolist(), reward, is_over) == ([5, 3, 3, 1, 5, 1], 1.0, True)
        assert info["outcome"] == "mate"
    command("solve board.txt --csv rows.csv")
    assert rows("rows.csv")[0]["position"] == "Ke6 Rh7 kf8"
    with pytest.raises(rooklab.Error, match="16×16"):  # noqa: RUF001
        gymnasium.make(GAME, size=20, defender="perfect")


def test_gymnasium_steps_are_counted_and_repeat():
    games = []

    def learn(env):
        game, seen = env.gym(), []
        games.append(seen)
        while True:
            game.reset()
            is_over = False
            while not is_over:
                position, _, has_ended, is_cut, _ = game.step(game.action_masks().argmax())
                seen.append(position.tolist())
                is_over = has_ended or is_cut

    for name in "ab":
        assert in_an_epoch(learn, epoch_cost=300, run=name).epochs[-1]["learning_generated"] == 300
    assert len(games[0]) == 300 and games[0] == games[1]
