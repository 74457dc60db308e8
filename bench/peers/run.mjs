// Measures one peer on one script: `node run.mjs PEER < job.json > results.json`.
// The Go program writes the job and checks the content in every result.
//
// A peer's module exports its ways of working, and the best one counts in each
// row. A way has these members, where `d` is whatever its `create` returns:
//
//   name, utf16        whether positions count UTF-16 units, not code points
//   serves(row)        optional: whether to try this way for a row
//   create(id), free(d)        ids are small, which shortens a peer's updates
//   replicas(n)        optional: n documents that can exchange updates
//   insert(d, at, text), delete(d, at, n)
//   mark(d, from, to, key, value)      optional; a null value unmarks
//   batch(d, edit)     runs edit as one transaction
//   update(d, edit)    the same, and returns the transaction's update
//   apply(d, update), applyAll(d, updates)     applyAll is optional
//   save(d), load(file)                a file is also an update of everything
//   lighten(file)      optional: a file that opens faster, and the way to open it
//   text(d), spans(d), toDelta(spans)  toDelta is optional, and is not timed
import { readFileSync } from "node:fs";

const { ways } = await import(`./${process.argv[2]}.mjs`);
const job = JSON.parse(readFileSync(0, "utf8"));
const warmUpSteps = 2000;
const keystrokeLimit = 3000; // milliseconds, after which a quadratic peer is stopped

// inUTF16 converts steps from code points, by tracking where the characters
// that take two units stand.
function inUTF16(steps) {
  let wide = [];
  const units = (at) => at + wide.filter((w) => w < at).length;
  return steps.map((step) => {
    const { At, Delete, Insert, Length } = step;
    const at = units(At);
    const converted = { ...step, At: at, Delete: units(At + Delete) - at, Length: units(At + Length) - at };
    const typed = [...Insert];
    wide = wide
      .filter((w) => w < At || w >= At + Delete)
      .map((w) => (w < At ? w : w + typed.length - Delete))
      .concat(typed.flatMap((c, i) => (c.length > 1 ? [At + i] : [])));
    return converted;
  });
}

function play(way, d, steps) {
  for (const step of steps) {
    if (step.Key) way.mark(d, step.At, step.At + step.Length, step.Key, step.Value);
    if (step.Delete > 0) way.delete(d, step.At, step.Delete);
    if (step.Insert !== "") way.insert(d, step.At, step.Insert);
  }
}

function playAlone(way, steps) {
  const d = way.create(1);
  way.batch(d, () => play(way, d, steps));
  return d;
}

const replicasOf = (way, n) => way.replicas?.(n) ?? Array.from({ length: n }, (_, i) => way.create(i + 1));

function playTurns(way, turns) {
  const replicas = replicasOf(way, job.Agents);
  const updates = [];
  for (const { Agent, Receive, Patches } of turns) {
    const d = replicas[Agent];
    const received = (Receive ?? []).map((earlier) => updates[earlier]).filter(Boolean);
    if (way.applyAll && received.length > 1) way.applyAll(d, received);
    else for (const update of received) way.apply(d, update);
    updates.push(Patches?.length && way.update(d, () => play(way, d, Patches)));
  }
  replicas.slice(1).forEach(way.free);
  return replicas[0];
}

// A Bench runs the rows of one way, and keeps their samples.
class Bench {
  rows = new Map();

  constructor(way, budget) {
    this.way = way;
    this.budget = budget;
  }

  wants = (row) => job.Rows.includes(row) && (this.way.serves?.(row) ?? true);

  // repeat follows the rule of the function of that name in measure.go.
  repeat(round) {
    const start = performance.now();
    for (let n = 1; ; n++) {
      round();
      const spent = (performance.now() - start) / 1000;
      if (spent >= this.budget * (n < job.MinRounds ? job.Patience : 1)) return;
    }
  }

  record(row, value) {
    if (!this.rows.has(row)) this.rows.set(row, { samples: [] });
    this.rows.get(row).samples.push(value);
  }

  time(row, work) {
    const start = performance.now();
    const result = work();
    this.record(row, (performance.now() - start) / 1000);
    return result;
  }

  // show gives rows the content to be checked: plain text, or the way's spans.
  show(content, ...rows) {
    for (const row of rows) this.rows.get(row).content = content;
  }

  // open times a row that makes a document and reads it.
  open(row, make, read) {
    if (!this.wants(row)) return;
    this.repeat(() => {
      let d;
      this.show(this.time(row, () => read((d = make()))), row);
      this.way.free(d);
    });
  }

  // build replays and saves. Each save is a document's first, as some peers
  // keep what they have encoded.
  build(replayRow, writeRow, replay) {
    const { way } = this;
    let d, file;
    const round = () => {
      if (d) way.free(d);
      this.show(this.time(replayRow, () => way.text((d = replay()))), replayRow);
      file = this.time(writeRow, () => way.save(d));
    };
    if (this.wants(replayRow) || this.wants(writeRow)) this.repeat(round);
    else round();
    return { d, file };
  }

  files(replayRow, replay, cursor) {
    const { way } = this;
    const { d, file } = this.build(replayRow, "write", replay);
    way.free(d);
    this.record("size", file.length);
    const loaded = way.load(file);
    this.show(way.text(loaded), "write", "size");
    way.free(loaded);

    this.open("read", () => way.load(file), way.text);
    this.open("apply", () => way.create(99), (d) => (way.apply(d, file), way.text(d)));
    if (!this.wants("edit")) return;
    this.repeat(() => {
      let d;
      this.time("edit", () => way.batch((d = way.load(file)), () => way.insert(d, cursor, job.FirstEdit)));
      this.show(way.text(d), "edit");
      way.free(d);
    });
  }

  plain(steps) {
    this.files("replay", () => playAlone(this.way, steps), steps.at(-1).At);
  }

  concurrent(turns) {
    this.files("sync", () => playTurns(this.way, turns), 0);
  }

  marks(steps) {
    const { way } = this;
    const { d, file } = this.build("marks-replay", "marks-write", () => playAlone(way, steps));
    this.repeat(() => {
      // An edit that changes nothing leaves no answer cached.
      way.batch(d, () => (way.insert(d, 0, job.FirstEdit), way.delete(d, 0, job.FirstEdit.length)));
      this.show(this.time("marks-delta", () => way.spans(d)), "marks-delta", "marks-replay");
    });
    way.free(d);
    const light = way.lighten?.(file) ?? { way, file };
    this.open("marks-read", () => light.way.load(light.file), way.spans);
    if (this.wants("marks-read")) this.rows.get("marks-read").way = light.way;
    this.record("marks-size", file.length);
    const loaded = way.load(file);
    this.show(way.spans(loaded), "marks-size");
    way.free(loaded);
  }

  keystrokes(steps) {
    const { way } = this;
    const sizes = new Uint32Array(steps.length);
    const isKeystroke = (_, i) => steps[i].Delete + steps[i].Insert.length === 1;
    this.repeat(() => {
      const [sender, receiver] = replicasOf(way, 2);
      const text = this.time("keys", () => {
        const deadline = performance.now() + keystrokeLimit;
        for (let i = 0; i < steps.length; i++) {
          if (i % 256 === 0 && performance.now() > deadline) return null;
          const update = way.update(sender, () => play(way, sender, [steps[i]]));
          sizes[i] = update.length;
          way.apply(receiver, update);
        }
        return way.text(receiver);
      });
      [sender, receiver].forEach(way.free);
      if (text === null) return;
      const typed = sizes.filter(isKeystroke);
      this.record("keys-size", typed.reduce((sum, size) => sum + size, 0) / Math.max(typed.length, 1));
      this.show(text, "keys", "keys-size");
    });
  }

  results() {
    return [...this.rows].filter(([row]) => this.wants(row)).map(([Row, { samples, content, way = this.way }]) => ({
      Row,
      Way: way.name,
      Samples: samples,
      Stopped: content === undefined,
      Content: typeof content === "string" ? [{ insert: content }] : content && (way.toDelta?.(content) ?? content),
    }));
  }
}

function inputFor(way) {
  if (job.Kind !== "concurrent") return way.utf16 ? inUTF16(job.Steps) : job.Steps;
  const isWide = (patch) => [...patch.Insert].length < patch.Insert.length;
  if (way.utf16 && job.Turns.some((turn) => turn.Patches?.some(isWide))) {
    throw new Error("cannot convert the positions of a concurrent trace with surrogate pairs");
  }
  return job.Turns;
}

const results = ways.flatMap((way) => {
  const bench = new Bench(way, job.Budget);
  if (!job.Rows.some(bench.wants) || (job.Kind === "marks" && !way.mark)) return [];
  const input = inputFor(way);
  new Bench(way, job.Budget / 5)[job.Kind](input.slice(0, warmUpSteps));
  bench[job.Kind](input);
  return bench.results();
});
process.stdout.write(JSON.stringify(results));
