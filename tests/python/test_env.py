"""The rules on arrays: as a `Game`, and as the `Env` that counts an agent's moves."""

import copy
import pickle

import chess
import numpy as np
import pytest
from support import TR03, every_position, in_an_epoch

import rooklab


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


def test_an_env_serves_only_its_epoch_and_its_copies_pay_too():
    kept = []

    def learn(env):
        kept.extend([env, copy.deepcopy(env.gym()), env.gym(num_envs=2)])
        kept[2].reset()
        kept[1].reset(options={"position": TR03})
        kept[1].step(10)
        with pytest.raises(TypeError, match="num_envs"):
            pickle.dumps(env.gym())

    assert in_an_epoch(learn, size=8).epochs[-1]["learning_generated"] == 1
    env, game, games = kept
    for late in lambda: env.step([TR03], [10]), lambda: game.step(16), lambda: games.step([0, 0]):
        with pytest.raises(rooklab.Error, match="epoch is over"):
            late()


@pytest.mark.parametrize(
    ("size", "defender", "counts"),
    [
        (6, "scripted", "560 2568 2976 7197 8759 3202 178"),
        (8, "scripted", "1512 7784 8572 23298 35633 45830 41286 11040 213"),
        (
            8,
            "perfect",
            "1512 4676 3852 1900 4848 8708 11320 17172 20088 19016 20476 21480 "
            "17824 16136 5244 916",
        ),
    ],
)
def test_the_shortest_mates_are_the_known_ones(size, defender, counts):
    shortest = rooklab.Game(size, defender).shortest(every_position(size))
    assert np.bincount(shortest).tolist() == [0, *map(int, counts.split())]


def test_a_game_follows_its_origin_also_as_a_copy():
    tr05 = [[5, 3, 8, 2, 7, 3]]
    flipped = pickle.loads(pickle.dumps(rooklab.Game(origin="bottom-left")))
    assert (rooklab.Game().shortest(tr05)[0], flipped.shortest(tr05)[0]) == (6, 5)


def test_a_game_takes_arrays_of_any_layout_and_its_starts_follow_the_seed():
    game = rooklab.Game(5)
    starts = game.starts(50, seed=1)
    assert (starts == game.starts(50, seed=1)).all() and (starts != game.starts(50, seed=2)).any()
    for same in starts.tolist(), starts.astype(np.uint8), np.asfortranarray(starts):
        assert (game.legal(same) == game.legal(starts)).all()
    assert (game.shortest(starts[::-2]) == game.shortest(starts)[::-2]).all()
