#!/usr/bin/env python3
"""Write a fake home of Claude Code and Codex session logs, plus truth.json with exact totals.
Usage: `DIR --mb 500 --files 500` (half the bytes per agent) or `DIR --mb 2000 --giant codex` (one file).
In truth.json, `input` excludes cached tokens and `output` includes reasoning. A said message is a
prompt or reply (sub-agents too), counted once; injected context and compaction summaries are not."""

import argparse
import base64
import itertools
import json
import math
import os
import random
import uuid
from collections import Counter, defaultdict
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

Json = dict[str, Any]
encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
COMMON = """the to a and of in is it that for de que não el la file test error with this o para build run fix
    função también está configuración código sessão año índice versão más ação señal commit cache src/main.rs
    parse_line() --no-verify v2.1.0 std::fs `cargo` "done" it's C:\\temp → ✅""".split()
SYLLABLES = "ba co de fi gu la me ni po ra se ti vo con pre tra ing er st al ex ul ção ña ré".split()
CODE = [
    '\tlet {} = {}("{}")?;\n',
    "    def {}(self, {}: {}):\n",
    "src/{}/{}.rs:42: unused {}\n",
    "// {} {} {}\n",
    '  "{}": ["{}", "{}"],\n',
    "\x1b[32mok\x1b[0m {}::{}_{} (0.02s)\n",
    "        if err := {}.{}({}); err != nil {{\n",
]
PLANTED = {"zephyrquill": 20011, "maracujázeiro": 1009, "ñandúveloz": 211, "wq_retry-budget.v2": 499, "灯塔迁移": 2003}
DECOY = "toolonlyxyzzy"  # appears in tool output only: an index of said text must not find it
USAGE_KEYS = (
    "input_tokens",
    "cached_input_tokens",
    "cache_write_input_tokens",
    "output_tokens",
    "reasoning_output_tokens",
    "total_tokens",
)


class Maker:  # Seeded text, ids and sizes, and the running truth.
    def __init__(self, seed: int, image_kb: int) -> None:
        self.rng, self.image_kb, self.said_count = random.Random(seed), image_kb, 0
        made = ("".join(self.rng.choices(SYLLABLES, k=2 + (n > 300) + (n > 9000))) for n in range(80_000))
        self.vocabulary = list(dict.fromkeys([*COMMON, *made]))
        self.zipf = list(itertools.accumulate(1 / (rank + 2) for rank in range(len(self.vocabulary))))
        self.pool = "".join(self.code_block() for _ in range(14_000))  # tool text is sliced out of this
        self.totals: dict[str, Counter[str]] = defaultdict(Counter)
        self.planted: dict[str, Counter[str]] = {word: Counter() for word in [*PLANTED, DECOY]}

    def words(self, count: int) -> list[str]:
        return self.rng.choices(self.vocabulary, cum_weights=self.zipf, k=count)

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def uuid(self) -> str:
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))

    def id(self, prefix: str, size: int = 12) -> str:
        return prefix + self.rng.randbytes(size).hex()

    def blob(self, size: int) -> str:
        return base64.b64encode(self.rng.randbytes(size * 3 // 4)).decode()

    def image(self) -> str:
        return self.blob(self.size(self.image_kb * 700, self.image_kb * 1000))

    def code_block(self) -> str:
        names = self.words(9)  # real output reuses a few names, which is why it compresses well
        return "".join(form.format(*self.rng.choices(names, k=3)) for form in self.rng.choices(CODE, k=20))

    def size(self, median: int, mean: int) -> int:
        """A log-normal length with the median and mean measured in real logs."""
        return min(
            int(self.rng.lognormvariate(math.log(median), math.sqrt(2 * math.log(mean / median)))) + 8, 60 * mean
        )

    def code(self, median: int, mean: int) -> str:
        size = self.size(median, mean)
        start = self.rng.randrange(len(self.pool) - size)
        return self.pool[start : start + size]

    def output(self, agent: str, median: int, mean: int) -> str:
        decoy = self.chance(0.002)
        self.planted[DECOY][agent + "_tool_outputs"] += decoy
        return self.code(median, mean) + (f"\n{DECOY}\n" if decoy else "")

    def say(self, agent: str, role: str) -> str:
        words = self.words(2 + (self.size(80, 316) if role == "user" else self.size(150, 390)) // 6)
        self.said_count += 1
        for word, period in PLANTED.items():
            if self.said_count % period == period // 100:
                words.insert(len(words) // 2, word if word < "一" else f"我们完成{word}之后再测试")
                self.planted[word][agent] += 1
        self.totals[agent].update(("said_messages", f"said_{role}"))
        return "\n".join(" ".join(words[i : i + 25]) + "." for i in range(0, len(words), 25))

    def bill(self, bucket: str, fresh: int, read: int, write: int, output: int) -> None:
        self.totals[bucket].update(model_calls=1, input=fresh, cache_read=read, cache_write=write, output=output)


class Log:  # One session file, with its clock and its context size in tokens.
    agent = ""

    def __init__(self, make: Maker, path: Path, session: str, cwd: str, clock: float, variant: bool) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.make, self.path, self.session, self.cwd, self.clock, self.variant = (
            make,
            path,
            session,
            cwd,
            clock,
            variant,
        )
        self.bytes, self.lines, self.cached, self.context = 0, 0, 0, 20_000

    def now(self) -> str:
        self.clock += self.make.rng.expovariate(0.5) + 0.002
        return datetime.fromtimestamp(self.clock, timezone.utc).isoformat(timespec="milliseconds")[:-6] + "Z"

    def write(self, record: Json) -> None:
        self.bytes += self.file.write(encode(record).encode() + b"\n")
        self.lines += 1

    def turn(self, steps: int) -> None:
        raise NotImplementedError  # one prompt and `steps` model calls

    def fill(self, budget: float) -> None:
        with self.path.open("wb", buffering=1 << 20) as self.file:
            while self.bytes < budget:
                self.turn(steps=1 + int(min(self.make.rng.expovariate(0.1), (budget - self.bytes) / 10_000)))
                self.clock += self.make.size(30, 120)
        os.utime(self.path, (self.clock, self.clock))
        self.make.totals[self.agent].update(files=1, bytes=self.bytes, lines=self.lines)


class Claude(Log):  # Claude Code 2.1.2xx. `variant` marks a sub-agent file.
    agent = "claude"
    parent: str | None = None

    def record(self, kind: str, **fields: Any) -> None:
        own, side = self.make.uuid(), {"agentId": self.path.stem[6:]} if self.variant else {}
        self.write(
            {
                "parentUuid": self.parent,
                "isSidechain": self.variant,
                **side,
                "type": kind,
                **fields,
                "uuid": own,
                "timestamp": self.now(),
                "userType": "external",
                "entrypoint": "cli",
                "cwd": self.cwd,
                "sessionId": self.session,
                "version": "2.1.235",
                "gitBranch": "main",
                "slug": "calm-green-harbor",
            }
        )
        self.parent = own

    def respond(self, blocks: list[Json], stop: str) -> None:
        m, message, request = self.make, self.make.id("msg_01", 11), self.make.id("req_01", 11)
        fresh, output, write = m.rng.randint(1, 6), m.size(250, 600), self.context - self.cached
        m.bill("claude", fresh, self.cached, write, output)
        for block in blocks:  # one line per block, each repeating usage; sub-agents write early output counts
            final = block is blocks[-1] or not self.variant
            core = {
                "input_tokens": fresh,
                "cache_creation_input_tokens": write,
                "cache_read_input_tokens": self.cached,
                "output_tokens": output if final else 1,
                "cache_creation": {"ephemeral_1h_input_tokens": write, "ephemeral_5m_input_tokens": 0},
            }
            usage = {
                **core,
                "server_tool_use": {"web_search_requests": 0, "web_fetch_requests": 0},
                "service_tier": "standard",
                "inference_geo": "not_available",
                "iterations": [{**core, "type": "message"}] * final,
                "speed": "standard",
            }
            self.record(
                "assistant",
                requestId=request,
                message={
                    "model": "claude-opus-4-6",
                    "id": message,
                    "type": "message",
                    "role": "assistant",
                    "content": [block],
                    "stop_reason": stop if final else None,
                    "stop_sequence": None,
                    "usage": usage,
                },
            )
        self.cached, self.context = self.context, self.context + output

    def turn(self, steps: int) -> None:
        m, began, prompt_id = self.make, self.clock, self.make.uuid()
        self.record("user", promptId=prompt_id, message={"role": "user", "content": m.say("claude", "user")})
        for left in reversed(range(steps)):
            if m.chance(0.35):
                self.record("attachment", attachment={"type": "skill_listing", "content": m.code(290, 2400)})
            blocks: list[Json] = (
                [{"type": "thinking", "thinking": "", "signature": m.blob(m.size(1350, 3080))}]
                if m.chance(0.45)
                else []
            )
            if not left or m.chance(0.3):
                blocks.append({"type": "text", "text": m.say("claude", "assistant")})
            calls: list[Json] = [
                {"type": "tool_use", "id": m.id("toolu_01", 11), "name": "Bash", "input": {"command": m.code(175, 560)}}
                for _ in range(1 + m.chance(0.18) if left else 0)
            ]
            self.respond(blocks + calls, "tool_use" if left else "end_turn")
            for call in calls:
                text = m.output("claude", 240, 1190)
                self.context += len(text) // 4
                shot = m.chance(0.0003) and [
                    {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": m.image()}}
                ]
                self.record(
                    "user",
                    promptId=prompt_id,
                    sourceToolAssistantUUID=self.parent,
                    message={
                        "role": "user",
                        "content": [{"tool_use_id": call["id"], "type": "tool_result", "content": shot or text}],
                    },
                    toolUseResult={
                        "stdout": text + m.code(400, 980),
                        "stderr": "",
                        "interrupted": False,
                        "isImage": bool(shot),
                    },
                )
            if self.context > 167_000:
                logical, self.parent = self.parent, None
                self.record(
                    "system",
                    subtype="compact_boundary",
                    logicalParentUuid=logical,
                    content="Conversation compacted",
                    compactMetadata={"trigger": "auto", "preTokens": self.context, "postTokens": 4000},
                )
                self.record(
                    "user",
                    isCompactSummary=True,
                    isVisibleInTranscriptOnly=True,
                    message={"role": "user", "content": " ".join(m.words(2000))},
                )
                m.totals["claude"]["compactions"] += 1
                self.cached, self.context = 18_000, 24_000
        if not self.variant:
            self.record("system", subtype="turn_duration", durationMs=int((self.clock - began) * 1000), isMeta=False)


class Codex(Log):  # Codex. `variant` marks the paginated format (0.15x); otherwise the event format (0.142).
    agent, turn_id, total = "codex", "", [0] * 6
    kept: list[Json] = []  # user messages, images included, that every compaction writes out again

    def record(self, kind: str, **payload: Any) -> None:
        self.write(
            {
                "timestamp": self.now(),
                **({"ordinal": self.lines} if self.variant else {}),
                "type": kind,
                "payload": payload,
            }
        )

    def event(self, kind: str, **payload: Any) -> None:
        self.record("event_msg", type=kind, **payload)

    def done(self, **item: Any) -> None:
        self.event("item_completed", thread_id=self.session, turn_id=self.turn_id, item=item)

    def item(self, kind: str, **payload: Any) -> None:
        self.record(
            "response_item", type=kind, **payload, internal_chat_message_metadata_passthrough={"turn_id": self.turn_id}
        )

    def count(self, last: list[int]) -> None:
        window = {"used_percent": 12.0, "window_minutes": 300, "resets_at": int(self.clock) + 9000}
        self.event(
            "token_count",
            info={
                "total_token_usage": dict(zip(USAGE_KEYS, self.total)),
                "last_token_usage": dict(zip(USAGE_KEYS, last)),
                "model_context_window": 258_400,
            },
            rate_limits={
                "limit_id": "codex",
                "primary": window,
                "secondary": window,
                "credits": None,
                "plan_type": "pro",
            },
        )

    def call(self, bucket: str, response: str) -> list[int]:
        output, read = self.make.size(200, 420), self.cached // 128 * 128
        self.make.bill(bucket, self.context - read, read, 0, output)
        last = [self.context, read, 0, output, output // 3, self.context + output]
        if self.variant:
            self.record(
                "token_usage_record",
                thread_id=self.session,
                turn_id=self.turn_id,
                session_id=self.session,
                response_id=response,
                usage=dict(zip(USAGE_KEYS, last)),
            )
        self.cached, self.context = self.context, self.context + output
        return last

    def speak(self, role: str, image: bool = False, **extra: str) -> str:
        """Codex writes each message twice: once for the model and once for the display."""
        text, own, user = self.make.say("codex", role), self.make.id("msg_", 25), role == "user"
        content = [{"type": "input_text" if user else "output_text", "text": text}]
        if image:
            content.append({"type": "input_image", "image_url": "data:image/png;base64," + self.make.image()})
        if user:
            self.kept = [*self.kept[-99:], {"type": "message", "role": role, "content": content}]
        if user:
            self.item("message", id=own, role=role, content=content)
        if self.variant:
            self.done(
                type="UserMessage" if user else "AgentMessage",
                id=own,
                content=[{"type": "text" if user else "Text", "text": text}],
                **extra,
            )
        else:
            self.event("user_message" if user else "agent_message", message=text, **extra)
        if not user:
            self.item("message", id=own, role=role, content=content, **extra)
        return text

    def turn(self, steps: int) -> None:
        m, began, self.turn_id, reply = self.make, self.clock, self.make.uuid(), ""
        if first := not self.lines:
            self.record(
                "session_meta",
                id=self.session,
                timestamp=self.now(),
                cwd=self.cwd,
                originator="codex-tui",
                source="cli",
                model_provider="openai",
                cli_version="0.155.0" if self.variant else "0.142.4",
                base_instructions={"text": m.pool[:17_000]},
                history_mode="paginated" if self.variant else "legacy",
            )
        self.event("task_started", turn_id=self.turn_id, started_at=int(self.clock), model_context_window=258_400)
        for role, tag in (("developer", "permissions instructions"), ("user", "environment_context")) * first:
            self.item(
                "message",
                role=role,
                content=[{"type": "input_text", "text": f"<{tag}>\n{m.code(9000, 12_000)}</{tag}>"}],
            )
        self.record(
            "turn_context",
            turn_id=self.turn_id,
            cwd=self.cwd,
            model="gpt-5.5",
            effort="high",
            approval_policy="never",
            sandbox_policy={"type": "workspace-write"},
            collaboration_mode={"mode": "default", "settings": {"developer_instructions": m.pool[:1800]}},
        )
        self.speak("user", image=m.chance(0.003))
        for left in reversed(range(steps)):
            if m.chance(0.74):
                self.item(
                    "reasoning",
                    id=m.id("rs_", 25),
                    summary=[],
                    encrypted_content="gAAAAAB" + m.blob(m.size(1040, 1590)),
                )
            if not left or m.chance(0.6):
                reply = self.speak("assistant", phase="commentary" if left else "final_answer")
            calls = [(m.id("call_"), m.code(150, 330)) for _ in range(m.rng.choice((1, 1, 2, 3)) if left else 0)]
            for call, command in calls:
                self.item(
                    "function_call",
                    name="exec_command",
                    arguments=encode({"cmd": command, "workdir": self.cwd}),
                    call_id=call,
                )
            last = self.call("codex", m.id("resp_", 25))
            for call, command in calls:
                text = m.output("codex", 620, 3400)[-45_000:]
                self.context += len(text) // 4
                if self.variant:
                    self.done(
                        type="CommandExecution",
                        id=call,
                        command=["bash", "-lc", command],
                        status="completed",
                        aggregated_output=text,
                        exit_code=0,
                    )
                self.item("function_call_output", call_id=call, output="Process exited with code 0\nOutput:\n" + text)
            self.total = [a + b for a, b in zip(self.total, last)]
            for _ in range(1 + m.chance(0.09)):
                self.count(last)  # rate-limit refreshes repeat the event
            if self.context > 235_000:  # the compaction request never reaches token_count
                response = m.id("resp_", 25)
                if self.variant:
                    self.call("codex_compaction_requests", response)
                self.record(
                    "compacted",
                    message="",
                    replacement_history=[*self.kept, {"type": "compaction", "encrypted_content": m.blob(30_000)}],
                    **({"compaction_response_id": response} if self.variant else {}),
                )
                self.count([0, 0, 0, 0, 0, 25_000])
                self.done(type="ContextCompaction", id=m.uuid()) if self.variant else self.event("context_compacted")
                m.totals["codex"]["compactions"] += 1
                self.cached, self.context = 10_000, 25_000
        self.event(
            "task_complete",
            turn_id=self.turn_id,
            last_agent_message=reply,
            duration_ms=int((self.clock - began) * 1000),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path, help="a new or empty directory")
    for flag, default in (("--mb", 50), ("--files", 50), ("--seed", 1), ("--image-kb", 150)):
        parser.add_argument(flag, type=int, default=default)
    parser.add_argument("--giant", choices=("claude", "codex"), help="write a single file for this agent")
    args = parser.parse_args()
    if args.home.exists() and any(args.home.iterdir()):
        parser.error(f"{args.home} is not empty")
    make, main_log = Maker(args.seed, args.image_kb), None
    agents = [args.giant] if args.giant else [("claude", "codex")[n % 2] for n in range(args.files)]
    for agent in dict.fromkeys(agents):
        weights = [make.rng.lognormvariate(0, 1.1) for _ in range(agents.count(agent))]
        for n, weight in enumerate(weights):
            session, cwd, clock = (
                make.uuid(),
                f"/home/dev/work/project{n % 7}",
                1_780_272_000 + make.rng.uniform(0, 90 * 86_400),
            )
            if agent == "codex":
                name = datetime.fromtimestamp(clock, timezone.utc).strftime(
                    f"%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S-{session}.jsonl"
                )
                log: Log = Codex(make, args.home / ".codex/sessions" / name, session, cwd, clock, n % 2 == 0)
            elif main_log and n % 4 == 3:
                path = main_log.path.with_suffix("") / "subagents" / f"{make.id('agent-a', 8)}.jsonl"
                log = Claude(make, path, main_log.session, main_log.cwd, main_log.clock, True)
            else:
                log = main_log = Claude(
                    make,
                    args.home / ".claude/projects" / cwd.replace("/", "-") / f"{session}.jsonl",
                    session,
                    cwd,
                    clock,
                    False,
                )
            log.fill(
                max(1, (args.mb * 1e6 / len(set(agents)) - make.totals[agent]["bytes"]) * weight / sum(weights[n:]))
            )
    truth = {
        "seed": args.seed,
        **make.totals,
        "planted": {
            word: {"said_messages": 0 if word == DECOY else sum(hits.values()), **hits}
            for word, hits in make.planted.items()
        },
    }
    (args.home / "truth.json").write_text(json.dumps(truth, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
