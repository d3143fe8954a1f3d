#!/usr/bin/env python3
"""Times the wizard in the real window, from a keystroke to the new score, on a goal of 100 criteria.

    tests/bench/keystroke.py [DIRECTORY]    the directory with longrun and longrun-app; target/release by default

Real key presses type and delete the last letter of `|| true`, so each one changes the level of the first criterion.
The clock starts at the key's event, and stops when the page holds the criterion's new level and has been laid out.
"""

import statistics
import sys
import time
from pathlib import Path
from urllib.parse import quote

from desktop import Desktop, Window, wait_for

CRITERION_COUNT = 100
KEYSTROKE_COUNT = 200
WARM_UP_COUNT = 10
TARGET_MS = 16

FORMS = [
    "Function: `pytest tests/test_part{n}.py -q` → 0 failed, at least {n} passed",
    "Function: `python3 tools/check_{n}.py --input data/{n}.csv` → exit 0, contains `ROWS OK`",
    "Regression: `cd web && npm test -- part{n} 2>&1 | tail -20` → 0 failures (with the {n} slow ones)",
    "Limit: `grep -rn legacy_{n} src/` → empty",
    "Function: the page for report {n} is clear and easy to read",
]
EDITED = "Function: pytest tests/test_import.py || tru"

WATCH = """const field = document.querySelector("[data-layer=function] textarea"), row = field.closest(".criterion");
field.focus();
field.setSelectionRange(field.value.length, field.value.length);
window.times = [];
let pressed, level = row.querySelector(".level-cell").textContent;
field.addEventListener("keydown", () => (pressed = performance.now()), true);
new MutationObserver(() => {
  if (level === row.querySelector(".level-cell").textContent) return;
  level = row.querySelector(".level-cell").textContent;
  document.body.getBoundingClientRect();
  times.push(performance.now() - pressed);
}).observe(row, { subtree: true, childList: true, characterData: true });"""


def main():
    with Desktop(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[2] / "target/release") as desktop:
        project = desktop.home / "project"
        project.mkdir()
        desktop.run("git", "init", "--quiet", cwd=project)
        run = Path(desktop.run("longrun", "new", project, "large"))
        lines = [EDITED, "Limit: `git diff --stat -- tests/` → empty"]
        lines += [FORMS[n % len(FORMS)].format(n=n) for n in range(len(lines), CRITERION_COUNT)]
        (run / "goal.md").write_text("# Large\n\n## Done criteria\n\n" + "".join(f"- [ ] {line}\n" for line in lines))

        window = Window(desktop)
        wait_for(lambda: window.eval("return !!document.querySelector('nav')"))
        window.eval(f"location.hash = '/new?run={quote(str(run))}'")
        wait_for(
            lambda: (
                window.eval("return document.querySelectorAll('.level-cell [role=img]').length") == CRITERION_COUNT - 1
            )
        )
        window.eval(WATCH)
        for index in range(WARM_UP_COUNT + KEYSTROKE_COUNT):
            desktop.run("xdotool", "key", "BackSpace" if index % 2 else "e")
            time.sleep(0.1)
            wait_for(lambda index=index: window.eval("return times.length") > index)
        times = sorted(window.eval("return times")[WARM_UP_COUNT:])
        window.quit()

    title = f"{KEYSTROKE_COUNT} keystrokes, {CRITERION_COUNT} criteria"
    print(f"| {title} | Median, ms | 95th percentile, ms | Worst, ms | Target, ms |")
    print("|---|--:|--:|--:|--:|")
    figures = statistics.median(times), times[len(times) * 95 // 100], times[-1], TARGET_MS
    print("| keystroke to new score | " + " | ".join(f"{ms:.0f}" for ms in figures) + " |")


if __name__ == "__main__":
    main()
