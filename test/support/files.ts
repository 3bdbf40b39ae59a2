import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

const folders = [];
// Not after each test, since tests that run together cannot tell whose a folder is.
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A folder with these files, removed when the file's tests have ended. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'test-'));
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    const text = isText
      ? content
      : [content]
          .flat()
          .map((one) => JSON.stringify(one))
          .join('\n---\n');
    writeFileSync(path, text, { mode: String(text).startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** The files of a chart. A template is text, an object or a list of objects. */
export function chartFiles(templates, { name = 'demo', version = '1.0.0', ...others } = {}) {
  return {
    'Chart.yaml': { apiVersion: 'v2', name, version },
    ...Object.fromEntries(Object.entries(templates).map(([file, content]) => [`templates/${file}`, content])),
    ...others,
  };
}

export function chartWith(templates, others) {
  return folderWith(chartFiles(templates, others));
}
