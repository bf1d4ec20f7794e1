import assert from "node:assert/strict";
import { test } from "node:test";
import { AgentState, bake, Crowd, type CrowdEvent } from "navtile";
import { assertNear, EAST, grid, WEST } from "./yard.js";

function run(crowd: Crowd, seconds: number, each = () => {}): CrowdEvent[] {
  return Array.from({ length: 30 * seconds }).flatMap(() => {
    each();
    crowd.step(1 / 30);
    return crowd.events();
  });
}

test("agents wait at a shut door, pass it when it opens, and fill one array in place", () => {
  const mesh = bake(
    grid(40, 20, (x, z) => x !== 20 || (z > 7 && z < 12)),
    { radius: 0.3 },
  );
  const door = mesh.addDoor({ type: "box", position: [20.5, 0, 10], size: [0.2, 2, 5] }, "shut");
  const crowd = new Crowd(mesh);
  for (let number = 0; number < 50; number++) {
    assert.equal(crowd.addAgent([2 + (number % 5), 0, 5 + Math.floor(number / 5)], { speed: 3 }), number);
    crowd.setGoal(number, EAST);
  }
  const { positions, states } = crowd;
  assert.deepEqual(run(crowd, 2)[0], { agent: 0, type: "noWay", status: "unreachable" });
  assert.ok(states.every((state) => state === AgentState.waiting));

  mesh.setDoor(door, "open");
  // The module's memory grows meanwhile, which would empty a view of it.
  bake(grid(1500, 1500)).free();
  assert.equal(run(crowd, 40).filter(({ type }) => type === "arrived").length, 50);
  assert.ok(states.every((state) => state === AgentState.arrived));
  assert.ok(positions.every((value, at) => Math.abs(value - (EAST[at % 3] as number)) < 4));

  crowd.remove(7);
  assert.deepEqual([crowd.states[7], crowd.positions[21]], [AgentState.removed, Number.NaN]);
  assert.throws(() => crowd.setGoal(7, WEST), /agent/);
  assert.equal(crowd.addAgent(WEST), 7);
});

test("the game moves an agent by its velocity, round a body and over a link", () => {
  const mesh = bake(
    grid(40, 20, (x) => x !== 20),
    { radius: 0.3 },
  );
  const link = mesh.addLink({ from: [19, 0, 10], to: [22, 0, 10], user: 9 });
  const crowd = new Crowd(mesh);
  const agent = crowd.addAgent(WEST, { speed: 3, movement: "game", avoids: ~2 });
  crowd.moveBody(crowd.addBody([0, 0, 0], { radius: 1 }), [12, 0, 10.1]);
  crowd.setGoal(agent, EAST);
  let at = WEST;
  const move = () => {
    at = at.map((value, axis) => value + (crowd.velocities[axis] as number) / 30);
    assert.ok(Math.hypot((at[0] as number) - 12, (at[2] as number) - 10.1) > 1.2);
    crowd.setPosition(agent, at);
  };
  const [event] = run(crowd, 8, move);
  assert.ok(event?.type === "atLink" && event.link === link && event.user === 9);
  at = [...event.to];
  crowd.finishLink(agent);
  run(crowd, 1, move);
  assertNear(crowd.corners(agent), EAST);
  run(crowd, 8, move);
  assertNear(at, EAST, 0.1);
});
