"""A Jupyter front end for the Go tests: one JSON request a line in, one JSON reply a line out."""

import json
import sys
from typing import Any

from jupyter_client.manager import start_new_kernel

TIMEOUT = 300


def main() -> None:
    manager, client = start_new_kernel(kernel_name="causalnb", startup_timeout=TIMEOUT, stdout=sys.stderr)
    try:
        for line in sys.stdin:
            print(json.dumps(answer(manager, client, json.loads(line))), flush=True)
    finally:
        manager.shutdown_kernel()


def answer(manager: Any, client: Any, request: dict[str, str]) -> dict[str, Any]:
    code, kind = request["Code"], request["Kind"]
    if kind in ("complete", "inspect"):
        ask = getattr(client, kind)
        reply = ask(code.replace("‸", ""), code.index("‸"), reply=True, timeout=TIMEOUT)
        return {"OK": reply["content"]["status"] == "ok", "Output": json.dumps(reply["content"])}

    outputs: list[str] = []
    interrupted = False

    def collect(message: dict[str, Any]) -> None:
        nonlocal interrupted
        if message["msg_type"] in ("status", "execute_input"):
            return
        outputs.append(message["msg_type"] + " " + json.dumps(message["content"], ensure_ascii=False))
        if kind == "interrupt" and "<img" in outputs[-1] and not interrupted:
            interrupted = True
            manager.interrupt_kernel()

    reply = client.execute_interactive(code, output_hook=collect, timeout=TIMEOUT, stop_on_error=False)
    return {"OK": reply["content"]["status"] == "ok", "Output": "\n".join(outputs)}


if __name__ == "__main__":
    main()
