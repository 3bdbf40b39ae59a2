#!/usr/bin/env node
import { main } from '../dist/packages/cli/src/main.js';

await main(process.argv.slice(2));
