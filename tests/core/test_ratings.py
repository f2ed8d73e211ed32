from tablecast.core.records.ratings import Result, rate


def test_the_winner_gains_on_the_others():
    first = rate(Result("punto", {"ann": 2, "bob": 3, "cat": 5}), [])
    assert [(each.player_id, each.played, each.won) for each in first] == [
        ("ann", 1, 1),
        ("bob", 1, 0),
        ("cat", 1, 0),
    ]
    assert first[0].rating > first[1].rating > first[2].rating
    cat, ann = rate(Result("punto", {"cat": 1, "ann": 2}), first)
    assert (cat.played, cat.won, cat.mu > first[2].mu, ann.mu < first[0].mu) == (2, 1, True, True)


def test_a_draw_is_nobodys_win():
    ann, bob = rate(Result("punto", {"ann": 1, "bob": 1}), [])
    assert (ann.won, bob.won, ann.rating) == (0, 0, bob.rating)
