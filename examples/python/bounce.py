"""Simulates some bouncing balls, and has a SEQUA Core show and record them.

usage: python3 bounce.py URL    with the Core's URL, token included
"""

import json
import sys
from typing import Any

import websocket  # the package websocket-client; on Debian, python3-websocket

Json = dict[str, Any]
BALLS: int = 7
TICKS: int = 180
TICK_SECONDS: float = 1 / 60


def ask(core: websocket.WebSocket, kind: str, payload: Json) -> Json:
    core.send(json.dumps({"type": kind, "id": "1", "payload": payload}))
    answer: Json = json.loads(core.recv())
    if answer["type"] == "error":
        sys.exit(f"{kind}: {answer['payload']['message']}")
    return answer["payload"]


def command(op: str, ball: int, height: float) -> Json:
    transform: Json = {"position": [1.2 * (ball - BALLS // 2), height + 0.5, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
    return {"op": op, "id": f"{0x1000 + ball:x}", "transform": transform}


def main(url: str) -> None:
    core: websocket.WebSocket = websocket.create_connection(url)
    ask(core, "hello", {"protocolVersion": "0.3.0", "client": "bounce"})
    heights: list[float] = [1 + ball / 3 for ball in range(BALLS)]
    speeds: list[float] = [0.0] * BALLS
    visual: Json = {"primitive": "sphere", "size": [1, 1, 1], "color": [1, 0.2, 0.05, 1], "semanticClass": 1}
    ask(core, "scene/apply", {"commands": [command("create", ball, heights[ball]) | {"visual": visual} for ball in range(BALLS)]})
    for _ in range(TICKS):
        for ball in range(BALLS):
            speeds[ball] -= 9.8 * TICK_SECONDS
            heights[ball] += speeds[ball] * TICK_SECONDS
            if heights[ball] < 0:
                heights[ball], speeds[ball] = 0, -0.8 * speeds[ball]
        ask(core, "scene/apply", {"commands": [command("transform", ball, heights[ball]) for ball in range(BALLS)]})
        ask(core, "session/step", {})
    ask(core, "core/stop", {})


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
