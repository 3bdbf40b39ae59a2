import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/support/files.ts';
import { gatherInputs } from '../src/inputs/gather.ts';

const read = (name, content) =>
  gatherInputs({ inputs: [join(folderWith({ [name]: content }), name)] }).then(
    ({ inputs }) => inputs,
    ({ message }) => message,
  );

const CLEAN = { name: 'Zoë’s café', pin: '007', password: 'a#b $c', version: '1.10' };
const FILES = {
  'a.env':
    '# Settings\n\nexport name="Zoë’s café"\n  pin = 007 # the door\npassword=\'a#b $c\'\n\nversion=1.10  \n',
  'a.yaml':
    '---\n# Settings\nname: Zoë’s café\n\npin: 007 # the door\npassword: "a#b $c"\nversion: 1.10\nunset:\n',
  'a.json': `${JSON.stringify({ ...CLEAN, unset: null }, null, '\t')}\n`,
};
const SAVINGS = {
  clean: (text) => text,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte order mark': (text) => `\uFEFF${text}`,
  'UTF-16': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'no last newline': (text) => text.trimEnd(),
  'blank lines around it': (text) => `\n\n${text}\n \n`,
};

test.for(Object.keys(FILES).flatMap((file) => Object.keys(SAVINGS).map((saving) => [file, saving])))(
  '%s with %s reads like a clean one',
  async ([file, saving]) => {
    expect(await read(file, SAVINGS[saving](FILES[file]))).toEqual(CLEAN);
  },
);

test('a file with another name is known by its content', async () => {
  for (const text of Object.values(FILES)) expect(await read('settings.txt', text)).toEqual(CLEAN);
  expect(await read('empty', '')).toEqual({});
});

test('.env keeps a "#" inside a value, reads escapes and several lines, and takes an empty value', async () => {
  const text = 'a=p#ss\nb="one\\ntwo \\"2\\" C:\\dir"\nc=\'x\ny\'\nd=\ne= # nothing\nf=x=y\n';
  expect(await read('.env', text)).toEqual({
    a: 'p#ss',
    b: 'one\ntwo "2" C:\\dir',
    c: 'x\ny',
    d: '',
    e: '',
    f: 'x=y',
  });
});

test('what is nested in YAML has its types', async () => {
  expect(await read('a.yml', 'ports: [80, 443]\ntls: {on_: true}\n')).toEqual({
    ports: [80, 443],
    tls: { on_: true },
  });
});

test.for([
  ['a.env', 'a=1\nhunter2\n', 'line 2: expected NAME=value'],
  ['a.env', 'a="hunter2\nb=2\n', 'line 1: the quote around the value of a is not closed'],
  ['a.env', 'a="hunter2"x\n', 'line 1: there is text after the quoted value of a'],
  ['a.env', 'a=“hunter2”\n', 'curly quotes'],
  ['a.env', Buffer.from('a=hunter2 café\n', 'latin1'), 'not valid for encoding utf-8'],
  [
    'a.json',
    '{\n"a": "hunter2",\n}',
    'line 3: it is not valid JSON. It has a comma before a closing bracket',
  ],
  ['a.json', '["hunter2"]', 'must hold one map of names to values, but holds a list'],
  ['a.yaml', 'a: hunter2\n\tb: 2\n', 'line 2'],
  ['a.yaml', 'a=hunter2\n', 'but holds plain text'],
])(
  '%s with a fault gets a message that names it, and quotes no value: case %#',
  async ([file, content, expected]) => {
    const message = await read(file, content);
    expect([message, message.includes('hunter2')]).toEqual([expect.stringContaining(expected), false]);
  },
);

test('--input wins over a file, and may hold "="', async () => {
  const file = join(folderWith({ '.env': 'a=file\nb=file\n' }), '.env');
  expect((await gatherInputs({ inputs: [file], input: ['a=x=y'] })).inputs).toEqual({ a: 'x=y', b: 'file' });
  await expect(gatherInputs({ input: ['hunter2'] })).rejects.toThrow(
    '--input takes name=value, but one has no name and "=".',
  );
});
