// Makes the README's picture: the quickstart on kind, with a chart whose probe asks the wrong port.
// It needs tmux, as the terminal to take the picture of.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { slipway } from './machine.js';

const COLUMNS = 100;
const CELL = { width: 8.4, height: 20 };
const MARGIN = 16;
/** By the parameter of the escape sequence that sets each. */
const COLOURS = new Map(
  Object.entries({ 0: '', 39: '', 2: '#8b949e', 31: '#ff7b72', 32: '#3fb950', 33: '#e3b341', 36: '#39c5cf' }),
);

const cwd = mkdtempSync(join(tmpdir(), 'slipway-picture-'));
cpSync('examples/quickstart', cwd, { recursive: true });
const template = join(cwd, 'charts/shop/templates/shop.yaml');
writeFileSync(template, readFileSync(template, 'utf8').replace('{ port: 8080 }', '{ port: 80 }'));

/** @param {string[]} args */
const tmux = async (...args) => (await execa('tmux', ['-u', '-S', join(cwd, 'tmux'), ...args])).stdout;
const command = [process.execPath, resolve('bin/slipway.js'), 'up', 'plan.ts'];
await tmux('new-session', '-d', '-c', cwd, '-x', String(COLUMNS), '-y', '24', ...command);
let screen = '';
while (!screen.includes('a wrong probe')) screen = await sleep(500).then(() => tmux('capture-pane', '-ep'));
writeFileSync('docs/stuck.svg', toSvg(['$ slipway up plan.ts', ...screen.trimEnd().split('\n')]));

await tmux('send-keys', 'C-c');
await slipway(['down', join(cwd, 'plan.ts'), '--purge', '--yes']);
rmSync(cwd, { recursive: true });

/** @param {string[]} lines */
function toSvg(lines) {
  let colour = '';
  const rows = lines.map((line, row) => {
    let column = 0;
    const spans = line.split('\u001B[').map((part, index) => {
      const [code = '', text = ''] = index === 0 ? ['', part] : part.split(/m(.*)/);
      for (const parameter of code.split(';')) colour = COLOURS.get(parameter) ?? colour;
      // Each span has its own place, since a viewer's font may not be as wide as the terminal's.
      const x = MARGIN + column * CELL.width;
      column += text.length;
      const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
      return text.trim() && `<tspan x="${x.toFixed(1)}"${colour && ` fill="${colour}"`}>${escaped}</tspan>`;
    });
    return `<text xml:space="preserve" y="${MARGIN + (row + 0.75) * CELL.height}">${spans.join('')}</text>`;
  });
  const [width, height] = [COLUMNS * CELL.width, lines.length * CELL.height].map((size) => size + 2 * MARGIN);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
<g font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#e6edf3">
${rows.join('\n')}
</g>
</svg>
`;
}
