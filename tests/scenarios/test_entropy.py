"""The entropy source. The board has a seed, so an emulator must give the same words."""


def test_words_do_not_repeat_and_their_bits_are_balanced(chip):
    words = [chip.entropy.read("DATA") for _ in range(256)]
    assert len(set(words)) == 256
    # Five standard deviations of 8,192 fair bits.
    assert abs(sum(word.bit_count() for word in words) - 4096) < 227
