// A small Protoss simulator with two planted faults, for `sc2harness diagnose` to find:
//
//   sc2harness diagnose replays/pro --emulator-cmd "node examples/stepped_protoss.js"
//
// It has its own constants, plays 22 loops at a time, refuses what its bank cannot pay, and ignores the
// protocol's optional parts. With the argument --mended, both faults are gone. With --no-gas, it
// neither mines nor spends gas, and declares so.

const mended = process.argv.includes("--mended");
const noGas = process.argv.includes("--no-gas");
const MINERAL_INCOME = mended ? 1 : 0.65;
const STALKER_TIME = mended ? 1 : 1.1;
const STEP = 22;
const MINUTE = 1344;

// Minerals, gas, supply and loops.
const UNITS = {
  Probe: [50, 0, 1, 272],
  Zealot: [100, 0, 2, 608],
  Stalker: [125, 50, 2, 672],
  Adept: [100, 25, 2, 672],
  Observer: [25, 75, 1, 480],
  Immortal: [275, 100, 4, 880],
  Phoenix: [150, 100, 2, 560],
  Colossus: [300, 200, 6, 1200],
};
const PATCH_5_0_14 = { Stalker: [125, 50, 2, 608], Observer: [25, 75, 1, 400], Immortal: [250, 100, 4, 880] };
// Minerals, gas and the supply provided.
const BUILDINGS = {
  Nexus: [400, 0, 15], Pylon: [100, 0, 8], Assimilator: [75, 0], AssimilatorRich: [75, 0], Gateway: [150, 0],
  Forge: [150, 0], CyberneticsCore: [150, 0], PhotonCannon: [150, 0], ShieldBattery: [100, 0],
  TwilightCouncil: [150, 100], RoboticsFacility: [150, 100], Stargate: [150, 150], RoboticsBay: [150, 150],
  TemplarArchive: [150, 200], DarkShrine: [150, 150], FleetBeacon: [300, 200],
};
const WARP_IN_LOOPS = 80;

const bank = { minerals: 50, gas: 0 };
const units = {};
const buildings = new Map();
let warping = [];
let supplyUsed = 0;
let now = 0;

const standing = (type) => [...buildings.values()].filter((one) => one.finished && one.type.startsWith(type)).length;
const supplyCap = () => Math.min(200, standing("Nexus") * BUILDINGS.Nexus[2] + standing("Pylon") * BUILDINGS.Pylon[2]);

function setup(message) {
  if (message.base_build >= 93333) Object.assign(UNITS, PATCH_5_0_14);
  UNITS.Stalker[3] *= STALKER_TIME;
  for (const { unit_tag: tag, unit_type: type } of message.units) {
    if (type === "Probe") units.Probe = ++supplyUsed;
    if (type === "Nexus") buildings.set(tag, { type, finished: true, queue: [], boostedUntil: 0 });
  }
  if (noGas) for (const price of [...Object.values(UNITS), ...Object.values(BUILDINGS)]) price[1] = 0;
  return { protocol: 1, declaration: { races: ["Protoss"], ...(noGas && { models: ["minerals", "supply"] }) } };
}

function train({ ability, product, selection }) {
  const [minerals, gas, supply, loops] = UNITS[product];
  const able = selection.map((tag) => buildings.get(tag)).filter((one) => one?.finished && one.queue.length < 5);
  if (!able.length || bank.minerals < minerals || bank.gas < gas || supplyUsed + supply > supplyCap()) return;
  bank.minerals -= minerals;
  bank.gas -= gas;
  supplyUsed += supply;
  if (ability.kind === "warp_in") warping.push({ product, left: WARP_IN_LOOPS });
  else able.reduce((a, b) => (b.queue.length < a.queue.length ? b : a)).queue.push({ product, left: loops });
}

function take(input) {
  const { type, unit_tag: tag, unit_type: name } = input;
  if (type === "Order" && input.product in UNITS) train(input);
  if (type === "Order" && input.name === "ChronoBoost" && buildings.has(input.target?.unit_tag)) {
    buildings.get(input.target.unit_tag).boostedUntil = now + 448;
  }
  if (type === "BuildingStarted") {
    buildings.set(tag, { type: name, finished: false, queue: [], boostedUntil: 0 });
    bank.minerals = Math.max(0, bank.minerals - (BUILDINGS[name]?.[0] ?? 0));
    bank.gas = Math.max(0, bank.gas - (BUILDINGS[name]?.[1] ?? 0));
  }
  if (type === "BuildingFinished" && buildings.has(tag)) buildings.get(tag).finished = true;
  if (type === "UnitLost" && !buildings.delete(tag) && input.finished && units[name]) {
    units[name]--;
    supplyUsed -= UNITS[name][2];
  }
}

// Three Probes work in each Assimilator, one is on an errand, and the rest share the mineral fields.
function mine() {
  const inGas = Math.min(3 * standing("Assimilator"), Math.max(0, units.Probe - 8));
  const miners = Math.max(0, units.Probe - inGas - (now > MINUTE / 2));
  const fields = 8 * standing("Nexus");
  const perMinute = [63, 52, 27].reduce(
    (sum, rate, ahead) => sum + rate * Math.min(fields, Math.max(0, miners - ahead * fields)), 0);
  bank.minerals += (MINERAL_INCOME * perMinute * STEP) / MINUTE;
  if (!noGas) bank.gas += (inGas * 53 * STEP) / MINUTE;
}

function step(births) {
  mine();
  now += STEP;
  const finishes = (job, speed) => (job.left -= STEP * speed) <= 0 && births.push({ loop: now, name: job.product });
  for (const { queue, boostedUntil } of buildings.values()) {
    if (queue.length && finishes(queue[0], now <= boostedUntil ? 1.5 : 1)) queue.shift();
  }
  warping = warping.filter((job) => !finishes(job, 1));
}

function advance({ loop, inputs }) {
  const births = [];
  inputs.forEach(take);
  while (now + STEP <= loop) step(births);
  for (const { name } of births) units[name] = (units[name] ?? 0) + 1;
  return { loop, units, ...bank, supply_used: supplyUsed, supply_cap: supplyCap(), births };
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  console.log(JSON.stringify(message.type === "setup" ? setup(message) : advance(message)));
});
