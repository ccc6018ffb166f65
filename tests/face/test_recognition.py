"""How well faces are named. With `-m soak -s`, these print docs/how-to/recognition.md's figures."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from fulmine_base.photo import open_photo
from fulmine_gateway.features.faces import embedding, likeness
from fulmine_gateway.features.faces.people import embed_portrait, portrait_in
from support.faces import crops_of, frame_of


def enrolled(path):
    return embed_portrait(portrait_in(open_photo(path, path.name), path.name))


def seen(path, side=224):
    """The embedding of the node's crop, or nothing if it finds no face."""
    photo, frame = open_photo(path, path.name), Image.new("RGB", (224, 224), "grey")
    frame.paste(Image.fromarray(frame_of(photo)).resize((side, side)))
    crops = [sighting.crop(sighting.faces[0]) for sighting in crops_of(frame_of(frame))[:1]]
    return b"".join(embedding.embed(embedding.portrait(crop)) for crop in crops)


def names(people, embeddings):
    return [match.person for match in likeness.Roster(people).match(likeness.vectors(embeddings))]


def rates(people, probes, count):
    """The shares of known people's photos named rightly and of strangers' named, over 200 draws."""
    shares = []
    for seed in range(200):
        known = {
            n: people[n] for n in np.random.default_rng(seed).permutation(list(people))[:count]
        }
        given = {name: names(known, b"".join(each)) for name, each in probes.items()}
        right = sum(given[name].count(name) for name in known)
        wrong = sum(n is not None for name in probes.keys() - known for n in given[name])
        theirs = sum(len(probes[name]) for name in known)
        shares.append((right / theirs, wrong / (sum(map(len, probes.values())) - theirs)))
    print(f"\nnamed, and strangers named: mean {np.mean(shares, 0).round(3)}")
    return np.mean(shares, axis=0)


def test_one_photo_names_a_person_on_other_days_and_nobody_else(data):
    folder = data("faces/photos-face")
    people = {"Lisa": enrolled(folder / "lisa_lisa1.jpg")}
    hers = [path for path in sorted(folder.glob("[lz][io][so][am]*")) if path.stem != "lisa_lisa1"]
    assert names(people, b"".join(map(seen, hers))).count("Lisa") >= 6 == len(hers) - 1
    others = b"".join(map(seen, sorted(folder.glob("london_smiling_*"))[:8]))
    assert names(people, others) == [None] * 8


@pytest.mark.soak
@pytest.mark.timeout(1800)
def test_seventy_studio_portraits_and_strangers_in_ordinary_photos(data):
    paths = sorted(data("faces/photos-face").glob("london_neutral_*"))
    people = {path.stem: enrolled(path) for path in paths}
    smiling = {p.stem: [seen(p.with_name(p.name.replace("neutral", "smiling")))] for p in paths}
    named, strangers = rates(people, smiling, 70)
    assert named >= 0.95 and strangers <= 0.03

    wild = list(filter(None, map(seen, sorted(data("faces/photos-wild").glob("fairface_val_*")))))
    given = names(dict(enumerate(wild[:70])), b"".join(wild[70:]))
    print(f"FairFace: {len(given) - given.count(None)} of {len(given)} strangers named")
    assert given.count(None) >= 0.97 * len(given)


@pytest.mark.soak
@pytest.mark.timeout(1800)
@pytest.mark.skipif("FULMINE_PEOPLE" not in os.environ, reason="needs a folder for each person")
@pytest.mark.parametrize("side", [224, 80])
def test_your_own_people(side):
    """Half are enrolled, each from their first photo."""
    folders = sorted(Path(os.environ["FULMINE_PEOPLE"]).iterdir())
    photos = {folder.name: sorted(folder.iterdir()) for folder in folders}
    people = {name: enrolled(paths[0]) for name, paths in photos.items()}
    probes = {name: [seen(path, side) for path in paths[1:]] for name, paths in photos.items()}
    named, strangers = rates(people, probes, len(people) // 2)
    assert named >= 0.85 and strangers <= 0.03
