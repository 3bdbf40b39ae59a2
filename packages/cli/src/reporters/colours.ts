import { styleText } from 'node:util';

export type Colour = 'green' | 'red' | 'yellow' | 'cyan' | 'dim';

export function paint(colour: Colour, text: string, { colours }: { readonly colours: boolean }): string {
  return colours && text ? styleText(colour, text, { validateStream: false }) : text;
}
