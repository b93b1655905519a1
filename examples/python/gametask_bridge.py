"""gametask's wire protocol on standard input and output. Copy this file beside your game."""

import json
import sys
import traceback

METHODS = ("reset", "act", "observe", "save", "load")


class NoSuchAction(Exception):
    """Raise this from `act` for an action that the game does not know."""


def respond(game, request):
    method = request["method"]
    if method not in METHODS or not hasattr(game, method):
        return {"error": {"code": -32601, "message": f"no method named {method}"}}
    try:
        return {"result": getattr(game, method)(**request.get("params", {}))}
    except NoSuchAction as error:
        return {"error": {"code": -32602, "message": str(error)}}
    except Exception as error:
        message = f"{type(error).__name__}: {error}"
        return {"error": {"code": -32000, "message": message, "data": {"stack": traceback.format_exc()}}}


def serve(game):
    for line in sys.stdin.buffer:
        request = json.loads(line)
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **respond(game, request)}), flush=True)
