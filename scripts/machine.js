import { execa } from 'execa';

/**
 * Runs this checkout's command on the terminal, and ends the script if it fails.
 * @param {string[]} args
 */
export async function slipway(args) {
  const { exitCode } = await execa(process.execPath, ['bin/slipway.js', ...args], {
    stdio: 'inherit',
    reject: false,
  });
  if (exitCode !== 0) process.exit(exitCode ?? 1);
}

/** Whether the container engine that kind would use answers. */
export async function engineAnswers() {
  const chosen = process.env.KIND_EXPERIMENTAL_PROVIDER;
  for (const engine of chosen ? [chosen] : ['docker', 'nerdctl', 'podman']) {
    const { failed, code } = await execa(engine, ['ps'], { timeout: 15_000, reject: false });
    // kind takes the first that is installed, whether it answers or not.
    if (code !== 'ENOENT') return !failed;
  }
  return false;
}
