"""Every replica of the query service builds vectors."""

from seasoned.store import vectors


def test_replicas_take_different_lessons_and_what_one_gives_up_goes_to_another(mesh, script):
    mesh.burst([script.remember(f"Rule {name}.") for name in "abcde"])

    async def take_side_by_side():
        async with (
            vectors.taking_unembedded(mesh.pool, "model", 4) as first,
            vectors.taking_unembedded(mesh.pool, "model", 4) as second,
            vectors.taking_unembedded(mesh.pool, "model", 4) as third,
        ):
            await vectors.store(mesh.pool, [(one, []) for one in first], "model", {})
        async with vectors.taking_unembedded(mesh.pool, "model", 4) as later:
            return [{one.holder.id for one in due} for due in (first, second, third, later)]

    first, second, third, later = mesh.run(take_side_by_side())
    assert (len(first), len(first | second), third, later) == (4, 6, set(), second)
    assert mesh.run(vectors.any_unembedded(mesh.pool, "model"))
