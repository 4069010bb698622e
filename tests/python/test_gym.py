"""The endgame in Gymnasium, alone and as a vector."""

import copy
import pickle
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import vector as wrappers
from support import TR03, command, in_an_epoch, rows

import rooklab

GAME = "rooklab.gym:rooklab/Endgame-v0"


def any_legal(info, random):
    return (random.random(info["action_mask"].shape) * info["action_mask"]).argmax(axis=-1)


def walk(games, info, steps=30):
    """The positions of a vector under actions that are the same each time."""
    random, seen = np.random.default_rng(0), []
    for _ in range(steps):
        positions, *_, info = games.step(any_legal(info, random))
        seen.append(positions.tolist())
    return seen


@pytest.mark.filterwarnings("ignore:.*not having a spec")
def test_both_environments_keep_the_contract():
    with gymnasium.make(GAME, size=6) as game, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(game.unwrapped)
        assert (game.render_mode, game.spec.max_episode_steps) == (None, 80)
    in_an_epoch(lambda env: check_env(env.gym()))


def test_a_game_is_won_lost_and_rendered():
    with gymnasium.make(GAME, render_mode="ansi") as game:
        game.reset(options={"position": TR03})
        assert game.step(15)[1:4] == (-1.0, True, False)
        assert game.step(15)[4]["outcome"] == "illegal"
        game.reset(options={"position": TR03})
        Path("board.txt").write_text(f"1\nTR03\n{game.render()}")
        assert game.step(10)[1:4] == (0.0, False, False)
        position, reward, is_over, _, info = game.step(16)
        assert (position.tolist(), reward, is_over) == ([5, 3, 3, 1, 5, 1], 1.0, True)
        assert info["outcome"] == "mate" and not game.unwrapped.action_masks().any()
    command("solve board.txt --csv rows.csv")
    assert rows("rows.csv")[0]["position"] == "Ke6 Rh7 kf8"
    with pytest.raises(rooklab.Error, match="16×16"):  # noqa: RUF001
        gymnasium.make(GAME, size=20, defender="perfect")


def test_a_game_is_truncated_at_the_limit_that_is_asked_for():
    def length(game):
        game.reset(options={"position": [8, 8, 8, 7, 4, 4]})
        for moves in range(1, 1000):
            *_, has_ended, is_cut, _ = game.step(3 if moves % 2 else 4)  # Left, and right.
            assert not has_ended
            if is_cut:
                return moves

    def learn(env):
        assert [length(env.gym(max_episode_steps=it)) for it in (None, 3, -1)] == [80, 3, None]

    assert length(gymnasium.make(GAME)) == 80
    assert length(gymnasium.make(GAME, max_episode_steps=150)) == 150
    in_an_epoch(learn, size=8)


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_goes_on_by_itself(twin_of):
    with gymnasium.make(GAME) as game:
        game.reset(seed=1, options={"position": TR03})
        game.step(10)
        twin, masks = twin_of(game), twin_of(game.get_wrapper_attr("action_masks"))
        start, _ = game.reset()
    assert masks()[16] and twin.step(16)[1] == 1 and (twin.reset()[0] == start).all()

    games = gymnasium.make_vec(GAME, 3, size=4)
    _, info = games.reset(seed=1)
    twins = twin_of(games)
    assert walk(games, info) == walk(twins, info)


def test_a_vector_plays_as_gymnasium_s_own_vector_of_single_games():
    count, random, seen = 16, np.random.default_rng(0), set()
    ours, theirs = (
        gymnasium.make_vec(GAME, count, mode, size=4, max_episode_steps=4)
        for mode in ("vector_entry_point", "sync")
    )
    assert ours.metadata["autoreset_mode"] == theirs.metadata["autoreset_mode"]
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    (positions, info), are_new = ours.reset(seed=1), np.ones(count, bool)
    theirs.reset(seed=1)
    for _ in range(100):
        # Each draws starts of its own.
        for number in np.flatnonzero(are_new):
            theirs.envs[number].reset(options={"position": positions[number]})
        are_new = theirs._autoreset_envs.copy()
        is_wild = random.random(count) < 0.05
        actions = np.where(is_wild, random.integers(16, size=count), any_legal(info, random))
        positions, *results, info = ours.step(actions)
        their_positions, *their_results, their_info = theirs.step(actions)
        assert positions in ours.observation_space and info.keys() == their_info.keys()
        np.testing.assert_equal(results, their_results)
        np.testing.assert_equal(positions[~are_new], their_positions[~are_new])
        for key in info:
            np.testing.assert_equal(info[key][~are_new], their_info[key][~are_new])
        np.testing.assert_equal(ours.action_masks(), info["action_mask"])
        seen.update(info["outcome"].tolist(), results[2].tolist())
    assert seen == {"continues", "mate", "stalemate", "rook-lost", "illegal", True, False}


def test_a_vector_follows_its_seed_and_resets_just_the_games_that_are_chosen():
    games = gymnasium.make_vec(GAME, 4, size=5)
    with pytest.raises(gymnasium.error.ResetNeeded):
        games.step([0] * 4)
    first, again, other = (walk(games, games.reset(seed=seed)[1]) for seed in (1, 1, 2))
    assert first == again != other

    before, _ = games.reset(seed=1)
    chosen = np.array([True, False, False, True])
    after, info = games.reset(options={"reset_mask": chosen})
    np.testing.assert_equal([(before != after).any(axis=1), info["_action_mask"]], [chosen] * 2)
    np.testing.assert_equal(games.action_masks(), rooklab.Game(5).legal(after))


def test_gymnasium_s_wrappers_take_a_vector():
    games = gymnasium.make_vec(GAME, 8, size=4, max_episode_steps=5)
    games = wrappers.FlattenObservation(wrappers.RecordEpisodeStatistics(games))
    games = wrappers.DictInfoToList(wrappers.NormalizeReward(games))
    _, infos = games.reset(seed=1)
    episodes = []
    for _ in range(60):
        observations, *_, infos = games.step([it["action_mask"].argmax() for it in infos])
        episodes += [(it["outcome"], it["episode"]) for it in infos if "episode" in it]
    assert observations.shape == (8, 30) and len(episodes) >= 80
    for outcome, episode in episodes:
        assert episode["r"] == {"mate": 1, "continues": 0}.get(outcome, -1)
        assert episode["l"] == 5 if outcome == "continues" else episode["l"] <= 5


@pytest.mark.parametrize("num_envs", [None, 7])
def test_just_the_moves_that_are_played_are_counted_and_they_repeat(num_envs):
    def play(run):
        played = []

        def learn(env):
            game, random = env.gym(num_envs), np.random.default_rng(0)
            (positions, info), are_over = game.reset(), np.False_
            while True:
                actions = np.where(random.random() < 0.1, 0, any_legal(info, random))
                after, _, have_ended, are_cut, info = game.step(actions)
                played.extend(positions[~are_over & (info["outcome"] != "illegal")].tolist())
                positions, are_over = after, np.asarray(have_ended | are_cut)
                if num_envs is None and are_over:
                    (positions, info), are_over = game.reset(), np.False_

        spent = in_an_epoch(learn, epoch_cost=300, run=run).epochs[-1]["learning_generated"]
        assert 300 - (num_envs or 1) < len(played) == spent <= 300
        return played

    assert play("first") == play("second")


def test_a_game_is_truncated_on_arriving_at_a_test_start():
    test = rooklab.Game(4).starts(200, seed=3)
    held_out = set(map(tuple, test.tolist()))
    train = [it for it in rooklab.Game(4).starts(9).tolist() if tuple(it) not in held_out]

    def learn(env):
        games, random, arrivals = env.gym(50, max_episode_steps=-1), np.random.default_rng(0), []
        positions, info = games.reset()
        for _ in range(20):
            actions = any_legal(info, random)
            after, rewards, have_ended, are_cut, info = games.step(actions)
            are_held_out = np.array([tuple(it) in held_out for it in after.tolist()])
            np.testing.assert_equal(are_cut, are_held_out & ~have_ended)
            assert not (rewards[are_cut].any() or have_ended[are_cut].any())
            arrivals += zip(positions[are_cut], actions[are_cut], after[are_cut])
            positions = after
        assert arrivals

        game = env.gym()
        for position, action, arrival in arrivals:
            game.reset(options={"position": position})
            left, (after, *results, info) = env.left, game.step(action)
            assert (results, info["outcome"], env.left) == ([0, False, True], "held-out", left - 1)
            np.testing.assert_equal([after, arrival], [env.step([position], [action])[0][0]] * 2)
            with pytest.raises(gymnasium.error.ResetNeeded):
                game.step(action)
        with pytest.raises(ValueError, match="test problem"):
            game.reset(options={"position": test[0]})

    in_an_epoch(learn, file=train, test=test, random=None, test_random=None)


@pytest.mark.filterwarnings("ignore")
def test_forked_workers_may_play_the_game_but_not_an_epoch_s():
    def learn(env):
        games = gymnasium.vector.AsyncVectorEnv([env.gym] * 2, context="fork")
        with pytest.raises(rooklab.Error, match=r"env.gym\(num_envs="):
            games.reset()
        games.close(terminate=True)

    assert in_an_epoch(learn).epochs[-1]["learning_generated"] == 0
    forked = gymnasium.make_vec(GAME, 2, "async", {"context": "fork"}, size=4)
    plain = gymnasium.make_vec(GAME, 2, "sync", size=4)
    assert walk(forked, forked.reset(seed=1)[1]) == walk(plain, plain.reset(seed=1)[1])
    forked.close()
