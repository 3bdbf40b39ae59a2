/** @import { Export, Member } from './exports.js' */
import { format } from 'oxfmt';

const PREFACE = `# The API

Each export is described once, under the first entry point that has it. A type that has no heading here cannot be imported. \`pnpm api\` writes this page from the doc comments.`;

/**
 * The reference, in Markdown.
 * @param {Export[]} exports
 * @param {string[]} entryPoints
 */
export async function pageOf(exports, entryPoints) {
  const sorted = exports.toSorted(
    (one, other) => Number(isType(one)) - Number(isType(other)) || one.name.localeCompare(other.name, 'en'),
  );
  const parts = [PREFACE, entryPoints.map((name) => `- ${link(name, name)}`).join('\n')];
  for (const entryPoint of entryPoints) {
    const all = sorted.filter((one) => one.entryPoints.includes(entryPoint));
    const values = all.filter((one) => !isType(one));
    parts.push(`## \`${entryPoint}\``, ...listOf('Values', values), ...listOf('Types', all.filter(isType)));
    for (const one of all)
      if (one.entryPoints[0] === entryPoint) parts.push(...(await sectionOf(one, sorted)));
  }
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

/**
 * @param {Export} described
 * @param {Export[]} all
 */
async function sectionOf({ kind, name, doc, signature, members, shapes, uses }, all) {
  const used = all.filter((one) => uses.includes(one.name));
  return [
    // The kind keeps the anchors of `plan` and `Plan` apart.
    `### ${kind} \`${name}\``,
    doc,
    /^interface \w+ \{\}$/.test(signature) ? '' : `\`\`\`ts\n${await formatted(signature)}\n\`\`\``,
    memberList(members),
    ...shapes.flatMap((shape) => {
      const list = memberList(shape.members);
      const home = all.find((one) => one.shapes.some((other) => memberList(other.members) === list));
      return !home || home.name === name
        ? [`\`${shape.name}\` has:`, list]
        : [`\`${shape.name}\` is described under ${link(home.name, `${home.kind}-${home.name}`)}.`];
    }),
    ...listOf('See', used),
  ];
}

/** @param {string} signature */
async function formatted(signature) {
  const { code, errors } = await format('api.d.ts', signature, { printWidth: 100, singleQuote: true });
  if (errors[0]) throw new Error(`Cannot format "${signature}": ${errors[0].message}`);
  return code.trim().replace(/ \{\}$/, '');
}

/** @param {Member[]} members */
function memberList(members) {
  return members
    .map(({ signature, doc }) => {
      const code = signature.includes('`') ? `\`\` ${signature} \`\`` : `\`${signature}\``;
      return `- ${code}${doc && `\\\n  ${doc.replaceAll(/\s+/g, ' ')}`}`;
    })
    .join('\n');
}

/**
 * @param {string} label
 * @param {Export[]} exports
 */
function listOf(label, exports) {
  const links = exports.map(({ kind, name }) => link(name, `${kind}-${name}`));
  return links.length > 0 ? [`${label}: ${links.join(', ')}.`] : [];
}

/**
 * @param {string} name
 * @param {string} heading
 */
function link(name, heading) {
  return `[\`${name}\`](#${heading.toLowerCase().replaceAll(/[^\w-]/g, '')})`;
}

/** @param {Export} one */
function isType({ kind }) {
  return kind === 'interface' || kind === 'type';
}
