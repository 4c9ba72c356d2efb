"""Makes the daily files of a cold store's thermometers. A day's file is the same whenever it is made."""

import random
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

SEED = 7
FIRST_DAY = date(2026, 3, 1)
ROOMS = {"dairy": 4.0, "freezer": -18.0, "produce": 8.0}  # and the temperature that each is set to
SENSORS = [(f"{room}-{number}", room) for room in ROOMS for number in (1, 2)]


def measurements(day: date) -> Iterator[tuple[date, str]]:
    """Yields each line that was measured on a day, with the day on which it is delivered."""
    chance = random.Random(f"{SEED}/{day}")
    for sensor, room in SENSORS:
        for minutes in range(0, 24 * 60, 15):
            measured_at = datetime.combine(day, time()) + timedelta(minutes=minutes)
            faulty, late, sent_twice = (chance.random() < share for share in (0.01, 0.05, 0.04))
            celsius = "ERR" if faulty else f"{ROOMS[room] + chance.uniform(-2, 2):.1f}"
            line = f"{sensor},{room},{measured_at:%Y-%m-%dT%H:%M:%SZ},{celsius}\n"
            delivered_on = day + timedelta(days=chance.randint(1, 2) if late else 0)
            yield delivered_on, line
            if sent_twice:
                yield delivered_on + timedelta(days=chance.randint(0, 1)), line


def daily_files(days: int) -> dict[date, str]:
    """Gives the CSV file of each of the first days. What is delivered after them is still on its way."""
    files = {FIRST_DAY + timedelta(days=n): "sensor_id,room,measured_at,celsius\n" for n in range(days)}
    for day in files:
        for delivered_on, line in measurements(day):
            if delivered_on in files:
                files[delivered_on] += line
    return files
