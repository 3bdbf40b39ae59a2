const { createServer } = require('node:http');

createServer((_request, response) => response.end('Hello from kind')).listen(8080);
process.on('SIGTERM', () => process.exit());
