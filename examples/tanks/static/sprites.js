// Paints the maze, the fog, tanks and shells.

import { DARK, disc, FULL_CIRCLE, ring } from "/static/client/realtime.js";
import { HEIGHT, RELOAD, SIGHT, TILE, WALLS, WIDTH } from "./maze.js";

/** @import { Point } from "/static/client/realtime.js" */
/** @import { Tank } from "./maze.js" */
/** @typedef {CanvasRenderingContext2D} Context */

const FOG = "#161d1f";
const CENTRE = { x: 0, y: 0 };
const [GRID, BLOCKS] = [new Path2D(), new Path2D()];
for (let x = 0; x < WIDTH; x += TILE) GRID.rect(x, 0, 1, HEIGHT);
for (let y = 0; y < HEIGHT; y += TILE) GRID.rect(0, y, WIDTH, 1);
for (const { x, y } of WALLS) BLOCKS.rect(x, y, TILE, TILE);

/**
 * @param {Context} ctx
 * @param {Point | undefined} eye the player's tank, which lights what it can see
 */
export function paintMaze(ctx, eye) {
  ctx.fillStyle = eye ? FOG : "#2b362f";
  ctx.fillRect(0, 0, WIDTH, HEIGHT);
  if (eye) paintSight(ctx, eye);
  ctx.fillStyle = "rgb(255 255 255 / 0.04)";
  ctx.fill(GRID);
  ctx.fillStyle = "#36434a";
  ctx.fill(BLOCKS);
  ctx.fillStyle = "#4d5e66";
  for (const { x, y } of WALLS) ctx.fillRect(x + 2, y + 2, TILE - 4, TILE - 9);
}

/** @type {(ctx: Context, eye: Point) => void} */
function paintSight(ctx, eye) {
  const light = ctx.createRadialGradient(eye.x, eye.y, 0, eye.x, eye.y, SIGHT);
  light.addColorStop(0, "#6d7650");
  light.addColorStop(0.92, "#3b4936");
  light.addColorStop(1, FOG);
  ctx.fillStyle = light;
  ctx.fillRect(eye.x - SIGHT, eye.y - SIGHT, 2 * SIGHT, 2 * SIGHT);
  // Each side of a wall that faces away from the eye casts a shadow.
  ctx.beginPath();
  for (const { x, y } of WALLS) {
    if (Math.hypot(x + TILE / 2 - eye.x, y + TILE / 2 - eye.y) > SIGHT + TILE) continue;
    const [left, top] = [x - eye.x, y - eye.y];
    const [xs, ys] = [
      [left, left + TILE, left + TILE, left],
      [top, top, top + TILE, top + TILE],
    ];
    for (let from = 0; from < 4; from++) {
      const to = (from + 1) % 4;
      if (xs[from] * ys[to] <= ys[from] * xs[to]) continue;
      ctx.moveTo(eye.x + xs[from], eye.y + ys[from]);
      ctx.lineTo(eye.x + xs[to], eye.y + ys[to]);
      for (const end of [to, from]) ctx.lineTo(eye.x + xs[end] * 12, eye.y + ys[end] * 12);
    }
  }
  ctx.fillStyle = FOG;
  ctx.fill();
}

/**
 * @param {Context} ctx
 * @param {Tank} tank
 * @param {number} facing the hull's heading, which stays when the tank stops
 * @param {string} colour
 * @param {boolean} own
 */
export function paintTank(ctx, { x, y, aim, health, reload }, facing, colour, own) {
  /** @type {(style: string, ...box: [number, number, number, number]) => void} */
  const box = (style, ...place) => {
    ctx.fillStyle = style;
    ctx.fillRect(...place);
  };
  const [hull, paint] = [((facing - 1) * FULL_CIRCLE) / 8, health ? colour : "#55504c"];
  ctx.save();
  ctx.translate(x, y);
  for (let pip = 0; pip < 3 && health; pip++) {
    box(pip < health ? "#ffffff" : "rgb(255 255 255 / 0.2)", pip * 10 - 14, 23, 8, 4);
  }
  ctx.rotate(hull);
  box(DARK, -15, -15, 30, 30);
  for (let link = -13; link < 14; link += 5) box("#7b8388", -14, link, 28, 2);
  box(paint, -10, -14, 20, 28);
  box("rgb(0 0 0 / 0.22)", -10, -14, 20, 28);
  ctx.rotate((aim * FULL_CIRCLE) / 360 - hull);
  if (health) {
    const recoil = Math.max(0, reload - (RELOAD - 4));
    for (let dot = 44; own && dot < 130; dot += 14) disc(ctx, 0, -dot, 1.6, "#ffffff70");
    if (recoil) disc(ctx, 0, -28, 3 + 2 * recoil, "#ffe9a8");
    box(DARK, -4, recoil - 25, 8, 25);
    box(paint, -2.5, recoil - 24, 5, 24);
  }
  disc(ctx, 0, 0, 9.5, DARK);
  disc(ctx, 0, 0, 8, paint);
  if (own && health) ring(ctx, CENTRE, 4, 3, "#ffffff", 1 - reload / RELOAD);
  ctx.restore();
}

/** @type {(ctx: Context, head: Point, tail: Point, colour: string) => void} */
export function paintShell(ctx, head, tail, colour) {
  ctx.beginPath();
  ctx.moveTo(tail.x, tail.y);
  ctx.lineTo(head.x, head.y);
  ctx.lineCap = "round";
  ctx.lineWidth = 5;
  ctx.strokeStyle = `${colour}70`;
  ctx.stroke();
  disc(ctx, head.x, head.y, 6, colour);
  disc(ctx, head.x, head.y, 3.5, "#fff6d8");
}
