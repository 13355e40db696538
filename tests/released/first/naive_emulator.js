// An emulator in another language: it believes every order to train a unit, and has no economy.
//
// sc2harness validate replays/scripted --emulator-cmd "node examples/naive_emulator.js" \
//     --mineral-error off --gas-error off

const units = {};
const busyUntil = {};
let loops = {};
let coming = [];

function setup(message) {
  loops = message.constants.loops;
  for (const { unit_type: type } of message.units) {
    if (["SCV", "Probe", "Drone", "Overlord"].includes(type)) units[type] = (units[type] ?? 0) + 1;
  }
  return { protocol: 1 };
}

function train({ loop, ability, name, product, selection }) {
  if (!["train", "larva"].includes(ability?.kind) || !product || !selection.length) return;
  const free = (tag) => busyUntil[tag] ?? 0;
  const maker = selection.reduce((best, tag) => (free(tag) < free(best) ? tag : best));
  busyUntil[maker] = (ability.kind === "train" ? Math.max(loop, free(maker)) : loop) + (loops[name] ?? 0);
  for (let n = product === "Zergling" ? 2 : 1; n > 0; n--) coming.push({ loop: busyUntil[maker], name: product });
}

function advance({ loop, inputs }) {
  for (const input of inputs) {
    if (input.type === "Order") train(input);
    if (input.type === "UnitLost" && input.finished && units[input.unit_type]) units[input.unit_type]--;
  }
  const births = coming.filter((birth) => birth.loop <= loop);
  coming = coming.filter((birth) => birth.loop > loop);
  for (const { name } of births) units[name] = (units[name] ?? 0) + 1;
  return { loop, units, minerals: 0, gas: 0, births };
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  console.log(JSON.stringify(message.type === "setup" ? setup(message) : advance(message)));
});
