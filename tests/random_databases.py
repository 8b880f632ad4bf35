"""DBC files whose signals lie anywhere."""

import random


def random_database(seed):
    rng, lines = random.Random(seed), ['VERSION ""']
    for number in range(12):
        size, is_switched = rng.choice([1, 3, 8, 8, 12, 64]), number % 4 == 0
        lines.append(f"BO_ {number + rng.choice([0, 2**31 + 2**28])} M{number}: {size} Node")
        if is_switched:
            lines.append(f' SG_ which M : {rng.randrange(8 * size - 1)}|2@1+ (1,0) [0|0] "" Node')
        for index in range(rng.randint(2, 8)):
            bits = rng.randint(1, min(rng.choice([4, 17, 64]), 8 * size))
            at, order = rng.randint(0, 8 * size - bits), rng.choice("01")
            scale = rng.choice(["1,0", "0.1,-40", "-2,0.5"]) if bits < 40 else "1,0"
            place = f"{at if order == '1' else at ^ 7}|{bits}@{order}{rng.choice('+-')}"
            lines.append(f' SG_ s{index} {f"m{index % 4}" * is_switched} : {place} ({scale}) [0|0] "" Node')
    return "\n".join(lines)
