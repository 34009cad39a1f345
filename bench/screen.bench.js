import { existsSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { loadScreen } from '../dist/enforce/screen/screen.js';
import { figure, sideBySide } from './measure.js';

/** Ten lines of each language. Every copy has names of its own, so that nothing is screened only once. */
const blocks = {
  python: (n) => `import pandas as pd, matplotlib.pyplot as plt
from pathlib import Path
def summarize_${n}(name, limit=10):
    frame = pd.read_csv(Path("data") / f"{name}_${n}.csv", parse_dates=["day"])
    top = frame[frame["amount"] > 0].groupby("region")["amount"].sum().nlargest(limit)
    return {key: round(value / top.sum(), 3) for key, value in top.items()}
shares_${n} = summarize_${n}("sales")
figure, axes = plt.subplots(figsize=(6, 3))
axes.bar(list(shares_${n}), list(shares_${n}.values()), color="tab:blue")
figure.savefig("out/shares_%d.png" % ${n}, dpi=150)
`,
  shell: (n) => `out_${n}="reports/${n}"
mkdir -p "$out_${n}"
for file in data/*.csv; do
  name=$(basename "$file" .csv)
  tail -n +2 "$file" | cut -d, -f2,3 | sort -t, -k2,2nr | head -10 > "$out_${n}/$name.top"
  awk -F, 'NR > 1 { sum += $3 } END { printf "%.2f\\n", sum }' "$file" >> "$out_${n}/totals"
done
if [ -s "$out_${n}/totals" ]; then
  sed -e 's/$/ EUR/' "$out_${n}/totals"
fi
`,
};

// A version manager's shim is a shell script, and would flatter the screen.
const python = existsSync('/usr/bin/python3') ? '/usr/bin/python3' : 'python3';
const screen = await loadScreen();

function screening(code, language, expected) {
  return () => {
    const [finding] = screen(code, language, {}).findings;
    if (finding?.rule !== expected) throw new Error(`Expected ${expected}, got ${finding?.rule}`);
  };
}

function startPython() {
  if (spawnSync(python, ['-c', 'pass'], { stdio: 'ignore' }).status !== 0) throw new Error('Needs python3');
}

const inMs = (...times) => `[${times.map((time) => `${time.toFixed(2)} ms`).join(' / ')}]`;

for (const [language, block] of Object.entries(blocks)) {
  const ofLines = (count) =>
    screening(Array.from({ length: count / 10 }, (_, n) => block(n)).join(''), language);
  // Growth is measured once the compiler has settled, which favours the small input.
  await sideBySide({ warm: ofLines(500) }, 20);
  const small = await sideBySide({ peer: startPython, 50: ofLines(50) }, 41);
  figure(`${language}: 50 lines / python3 -c pass`, small[50] / small.peer, {
    atMost: 1,
    detail: inMs(small[50], small.peer),
  });
  for (const [lines, rounds] of [
    [50, 41],
    [500, 9],
  ]) {
    const { one, ten } = await sideBySide({ one: ofLines(lines), ten: ofLines(10 * lines) }, rounds);
    figure(`${language}: ${10 * lines} lines / ${lines} lines`, ten / one, {
      atMost: 12,
      detail: inMs(ten, one),
    });
  }
}

const refusals = await sideBySide({
  peer: startPython,
  'over 1 MiB': screening('x = 1\n'.repeat(200_000), 'python', 'TOO_LARGE'),
  '400,000 brackets': screening(`x = ${'('.repeat(400_000)}1${')'.repeat(400_000)}`, 'python', 'TOO_DEEP'),
});
for (const name of ['over 1 MiB', '400,000 brackets']) {
  figure(`refusing ${name} / python3 -c pass`, refusals[name] / refusals.peer, {
    detail: inMs(refusals[name], refusals.peer),
  });
}
