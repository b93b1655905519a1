"""gametask's wire protocol for a Python game, on standard input and output. Copy this file beside your game.

    serve(MyGame())                                    # an object with reset(seed, setup=None) and act(action)
    serve(Gym("FrozenLake-v1"))                        # a Gymnasium environment with discrete actions
    serve(Pygame("game.py", keys=["left", "right"]))   # a pygame script, unchanged

It imports Gymnasium or pygame only when asked to. MIT licence.
"""

import base64
import collections
import dataclasses
import enum
import io
import itertools
import json
import logging
import math
import os
import queue
import random
import sys
import threading
import traceback
import types

METHODS = ("reset", "act", "observe", "save", "load", "screenshot")


class NoSuchAction(Exception):
    """Raise this from `act` for an action that the game does not know."""


class BridgeFault(Exception):
    """A mistake in how the game is connected, which is reported as an error and not as a bug."""


def serve(game):
    """Answers requests until the input ends."""
    # With no logging set up, Python prints an error without its level.
    if logging.lastResort:
        logging.lastResort.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
    answers = sys.stdout
    for line in sys.stdin.buffer:
        if line.strip():
            print(answer_to(game, line), file=answers, flush=True)


def answer_to(game, line):
    try:
        request = json.loads(line)
        head = {"jsonrpc": "2.0", "id": request["id"]}
    except (ValueError, KeyError, TypeError) as error:
        return json.dumps({"jsonrpc": "2.0", "id": None, **_error(-32700, f"not a request: {error}")})
    outcome = respond(game, request)
    try:
        return json.dumps({**head, **_as_json(outcome)}, default=_as_json)
    except (TypeError, ValueError, RecursionError) as error:
        return json.dumps({**head, **_error(-32000, f"the result is not JSON: {error}", {"adapterFault": True})})


def respond(game, request):
    method = request.get("method")
    if method not in METHODS or not hasattr(game, method):
        return _error(-32601, f"no method named {method}")
    try:
        result = getattr(game, method)(**(request.get("params") or {}))
        return {"result": {"png": base64.b64encode(result).decode()} if method == "screenshot" else result}
    except NoSuchAction as error:
        return _error(-32602, str(error))
    except BridgeFault as error:
        return _error(-32000, str(error), {"adapterFault": True})
    except Exception as error:
        return _error(-32000, f"{type(error).__name__}: {error}", {"stack": traceback.format_exc()})


def _error(code, message, data=None):
    return {"error": {"code": code, "message": message, **({"data": data} if data else {})}}


def _as_json(value):
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, dict):
        return {_as_key(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, collections.deque)):
        return [_as_json(item) for item in value]
    if isinstance(value, (set, frozenset)):
        return sorted(map(_as_json, value), key=repr)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    if isinstance(value, enum.Enum):
        return value.name
    if dataclasses.is_dataclass(value):
        return {field.name: _as_json(getattr(value, field.name)) for field in dataclasses.fields(value)}
    raise TypeError(f"it holds a {type(value).__name__}")


def _as_key(key):
    """A grid's (2, 3) becomes "2,3"."""
    plain = _as_json(key)
    parts = plain.values() if isinstance(plain, dict) else plain
    return ",".join(str(_as_key(part)) for part in parts) if isinstance(plain, (dict, list)) else plain


def _read_state(read, *args):
    try:
        return read(*args)
    except Exception as error:
        raise BridgeFault(f"state raised {type(error).__name__}: {error}") from error


class Gym:
    """A Gymnasium environment, or the id of one with the arguments for `make`.

    `actions` names the actions in order. `state(observation, info)` replaces the observation in the state.
    """

    MOST_ACTIONS = 10_000

    def __init__(self, env, actions=None, state=None, **make):
        import gymnasium

        self.env = gymnasium.make(env, **make) if isinstance(env, str) else env
        self.read = state or (lambda observation, _info: observation)
        moves = self._moves(self.env.action_space, gymnasium.spaces)
        meanings = getattr(self.env.unwrapped, "get_action_meanings", None)
        names = actions or (meanings() if meanings else [",".join(map(str, _flat(move))) for move in moves])
        self.moves = dict(zip(names, moves))
        if not len(names) == len(self.moves) == len(moves):
            raise BridgeFault(f"actions must be {len(moves)} different names")

    def _moves(self, space, spaces):
        import numpy

        if isinstance(space, spaces.Discrete):
            return list(range(space.start, space.start + space.n))
        if isinstance(space, spaces.MultiDiscrete):
            ranges = [range(start, start + count) for start, count in zip(space.start.flat, space.nvec.flat)]
        elif isinstance(space, spaces.MultiBinary):
            ranges = [range(2)] * math.prod(space.shape)
        else:
            raise BridgeFault(f"the actions must be Discrete, MultiDiscrete or MultiBinary, not {space}")
        if math.prod(map(len, ranges)) > self.MOST_ACTIONS:
            raise BridgeFault(f"{space} has more than {self.MOST_ACTIONS} actions")
        return [numpy.array(move, space.dtype).reshape(space.shape) for move in itertools.product(*ranges)]

    def reset(self, seed, setup=None):
        observation, info = self.env.reset(seed=seed % 2**63, options=setup)
        self.score = 0
        return self._see(observation, 0, False, False, info)

    def act(self, action):
        if action["kind"] not in self.moves:
            raise NoSuchAction(f"no action named {action['kind']}")
        # Gymnasium leaves a step after the end undefined.
        if self.seen["over"]:
            return {**self.seen, "rejected": True}
        return self._see(*self.env.step(self.moves[action["kind"]]))

    def observe(self):
        return self.seen

    def _see(self, observation, reward, terminated, truncated, info):
        self.score += float(reward)
        mask = info.get("action_mask", ())
        is_flat = len(mask) == len(self.moves) and not hasattr(mask[0], "__len__")
        allowed = mask if is_flat else itertools.repeat(True)
        self.seen = {
            "state": {
                "observation": _read_state(self.read, observation, info),
                "reward": float(reward),
                "score": self.score,
                "terminated": bool(terminated),
                "truncated": bool(truncated),
            },
            "actions": [{"kind": name} for name, on in zip(self.moves, allowed) if on],
            "over": bool(terminated or truncated),
        }
        return self.seen


def _flat(value):
    import numpy

    return numpy.ravel(value).tolist()


class _Restart(BaseException):
    """Unwinds a pygame script for the next reset."""


class Pygame:
    """A pygame script with a loop of its own, run frame by frame with no window and on a virtual clock.

    An action holds one of `keys` for `frames` frames. `state(game)` gets the script's variables as attributes, those
    of the functions that it is in included. By default, the state is all of them that are plain data.
    """

    MOST_OPENING_FRAMES = 600

    def __init__(self, script, keys=("left", "right", "up", "down", "space"), state=None, frames=6):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
        os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        import pygame

        self.pygame = pygame
        self.script = os.path.abspath(script)
        self.folder = os.path.dirname(self.script) + os.sep
        self.frames = frames
        self.read = state or self._variables
        pygame.display.init()
        self.keys = {name: self._key_code(name) for name in keys}
        self.thread = None
        self.loaded = set(sys.modules)
        sys.path.insert(0, self.folder)
        self._take_over()

    def _key_code(self, name):
        try:
            return self.pygame.key.key_code(name)
        except ValueError:
            raise BridgeFault(f'pygame has no key named "{name}"') from None

    def reset(self, seed, setup=None):
        if not os.path.isfile(self.script):
            raise BridgeFault(f"there is no script at {self.script}")
        while self.thread and self.running:
            self.orders.put(None)
            self.running = self.pauses.get() is True
        self.pygame.quit()
        for name in set(sys.modules) - self.loaded:
            if self._is_own(getattr(sys.modules[name], "__file__", None)):
                del sys.modules[name]
        random.seed(seed)
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(seed % 2**32)
        self.now, self.frame_ms, self.frames_left = 0, 1000 / 60, self.MOST_OPENING_FRAMES
        self.opening = True
        self.timers, self.calls, self.stack = {}, set(), []
        self.held, self.mouse, self.buttons = set(), (0, 0), (False, False, False)
        sys.argv = [self.script]
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        main.__file__, main.GAMETASK_SETUP = self.script, setup
        self.globals = vars(main)
        self.orders, self.pauses = queue.Queue(), queue.Queue()
        self.thread = threading.Thread(target=self._run_script, daemon=True)
        self.thread.start()
        self._await_pause()
        return self.observe()

    def act(self, action):
        kind, pygame = action["kind"], self.pygame
        frames = max(1, int(action.get("frames", self.frames)))
        if kind in self.keys:
            key = self.keys[kind]
            text = chr(key) if key < 128 else ""
            press, release = pygame.KEYDOWN, pygame.KEYUP
            fields = {"key": key, "mod": 0, "unicode": text, "scancode": 0}
            self.held = {key}
        elif kind == "click" and "x" in action and "y" in action:
            self.mouse, self.buttons = (action["x"], action["y"]), (True, False, False)
            press, release, fields = pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, {"pos": self.mouse, "button": 1}
        elif kind == "wait":
            self._play(frames)
            return self.observe()
        else:
            raise NoSuchAction(f"no action named {kind}")
        self._play(frames, pygame.event.Event(press, fields))
        self.held, self.buttons = set(), (False, False, False)
        # One more frame lets the game see the release.
        self._play(1, pygame.event.Event(release, fields))
        return self.observe()

    def observe(self):
        variables = dict(self.globals)
        for frame in self.stack:
            variables.update(frame.f_locals)
        return {
            "state": _read_state(self.read, types.SimpleNamespace(**variables)),
            "actions": [{"kind": kind} for kind in (*self.keys, "wait")],
            "over": not self.running,
        }

    def screenshot(self):
        picture = io.BytesIO()
        surface = self.pygame.display.get_init() and self.pygame.display.get_surface()
        self.pygame.image.save(surface or self.pygame.Surface((1, 1)), picture, "png")
        return picture.getvalue()

    # The script has a thread of its own, and only one of the two threads ever runs.

    def _run_script(self):
        ending = None
        try:
            with open(self.script, "rb") as source:
                exec(compile(source.read(), self.script, "exec"), self.globals)
        except SystemExit as error:
            if error.code:
                ending = RuntimeError(f"the game exited with {error.code!r}")
        except _Restart:
            pass
        except BaseException as error:
            ending = error
        self.pauses.put(ending)

    def _play(self, frames, event=None):
        if self.running:
            if event and self.pygame.display.get_init():
                self.pygame.event.post(event)
            self.orders.put(frames)
            self._await_pause()

    def _await_pause(self):
        outcome = self.pauses.get()
        self.running = outcome is True
        if isinstance(outcome, BaseException):
            raise outcome

    def _end_frame(self):
        self.calls.clear()
        self._pass(self.frame_ms)
        self.frames_left -= 1
        if self.frames_left > 0:
            return
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        self.stack = [frame for frame in frames if self._is_own(frame.f_code.co_filename)][::-1]
        self.opening = False
        self.pauses.put(True)
        self.frames_left = self.orders.get() or 0
        if not self.frames_left:
            raise _Restart

    def _pass(self, ms):
        self.now += ms
        for kind, (event, due, period, loops) in list(self.timers.items()):
            if due <= self.now:
                self.pygame.event.post(event)
                self.timers[kind] = (event, due + period, period, loops - 1)
                if loops == 1:
                    del self.timers[kind]
        return int(ms)

    def _note_call(self, name):
        """A loop that draws nothing has come round when it makes the same call again."""
        if name in self.calls:
            self._end_frame()
        self.calls.add(name)
        if name != "tick":
            self._note_input()

    def _note_input(self):
        """A script may draw while it sets itself up. It is ready after the first frame in which it reads input."""
        if self.opening:
            self.opening, self.frames_left = False, 1

    def _take_over(self):
        pygame, game = self.pygame, self
        get, poll, pump = pygame.event.get, pygame.event.poll, pygame.event.pump

        class Clock:
            def __init__(self):
                self.last, self.took = int(game.now), 0

            def tick(self, framerate=0):
                game.frame_ms = 1000 / (framerate or 60)
                game._note_call("tick")
                self.took, self.last = int(game.now) - self.last, int(game.now)
                return self.took

            def get_time(self):
                return self.took

            def get_fps(self):
                return 1000 / game.frame_ms

            tick_busy_loop, get_rawtime = tick, get_time

        class Pressed:
            def __getitem__(self, key):
                return key in game.held

            def __iter__(self):
                return (True for _ in game.held)

        def set_timer(event, millis, loops=0):
            event = pygame.event.Event(event) if isinstance(event, int) else event
            game.timers.pop(event.type, None)
            if millis > 0:
                game.timers[event.type] = (event, game.now + millis, millis, loops)

        def wait(timeout=0):
            game._note_input()
            deadline = game.now + timeout if timeout else math.inf
            while (event := poll()).type == pygame.NOEVENT and game.now < deadline:
                game._end_frame()
            return event

        def polled():
            if (event := poll()).type == pygame.NOEVENT:
                game._note_call("poll")
            return event

        def noted(name, call):
            return lambda *args, **options: (game._note_call(name), call(*args, **options))[1]

        pygame.display.flip = pygame.display.update = lambda *_: game._end_frame()
        pygame.Clock = pygame.time.Clock = Clock
        pygame.time.get_ticks = lambda: int(game.now)
        pygame.time.wait = pygame.time.delay = game._pass
        pygame.time.set_timer = set_timer
        pygame.event.get, pygame.event.pump = noted("get", get), noted("pump", pump)
        pygame.event.poll, pygame.event.wait = polled, wait
        pygame.key.get_pressed = Pressed
        pygame.mouse.get_pos = lambda *_, **__: game.mouse
        pygame.mouse.get_pressed = lambda *_, **__: game.buttons

    def _is_own(self, file):
        inside = file and file != __file__ and file.startswith(self.folder)
        return bool(inside) and "site-packages" not in file[len(self.folder) :]

    def _variables(self, game):
        # Names in capitals are constants, and `from pygame.locals import *` brings hundreds more.
        own = (name for name in vars(game) if not name.isupper() and not hasattr(self.pygame.constants, name))
        return self._plain({name: getattr(game, name) for name in own}, ())

    def _plain(self, value, within):
        """The data in a value. `...` stands for what has none: a surface, a function, a way back to its owner."""
        pygame = self.pygame
        if isinstance(value, enum.Enum):
            return value.name
        if value is None or isinstance(value, (bool, int, float, str)):
            return value
        if len(within) > 6 or id(value) in within:
            return ...
        within = (*within, id(value))
        if isinstance(value, (pygame.Rect, getattr(pygame, "FRect", pygame.Rect), pygame.Vector2)):
            return {"x": value.x, "y": value.y}
        if isinstance(value, (list, tuple, set, collections.deque, pygame.sprite.AbstractGroup)):
            items = (self._plain(item, within) for item in value)
            items = [item for item in items if item is not ...]
            return sorted(items, key=repr) if isinstance(value, set) else items
        if not isinstance(value, dict):
            module = sys.modules.get(type(value).__module__)
            if not self._is_own(getattr(module, "__file__", None)) or not hasattr(value, "__dict__"):
                return ...
            value = vars(value)
        fields = ((str(key), self._plain(item, within)) for key, item in value.items() if str(key)[:1] != "_")
        return {key: item for key, item in fields if item is not ...}
