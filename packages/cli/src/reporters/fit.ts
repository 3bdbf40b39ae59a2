import wrap from 'wrap-ansi';

/** Wraps at words, and keeps each line's indent on the rows that it spills onto. */
export function fitToWidth(text: string, columns: number): string {
  return text.replaceAll(/^( *)(.+)$/gm, (_line, indent: string, rest: string) => {
    const room = Math.max(columns - indent.length, 20);
    return (
      indent + (rest.length <= room ? rest : wrap(rest, room, { hard: true }).replaceAll('\n', `\n${indent}`))
    );
  });
}
