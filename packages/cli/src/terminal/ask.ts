import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { asOwnOutput } from '#core';

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Reads a line from the terminal, or nothing at the end of input. What is `hidden` is not echoed. */
export function ask(question: string, { hidden = false } = {}): Promise<string | undefined> {
  let isMuted = false;
  const output = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (!isMuted) asOwnOutput(() => process.stderr.write(chunk));
      done();
    },
  });
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  return new Promise((resolve) => {
    terminal.once('close', () => resolve(undefined));
    // Readline takes Ctrl-C for itself.
    terminal.once('SIGINT', () => {
      process.stderr.write('\n');
      process.exit(130);
    });
    terminal.question(question, (answer) => {
      if (hidden) process.stderr.write('\n');
      resolve(answer);
      terminal.close();
    });
    isMuted = hidden;
  });
}
