// The least that a webhook on Node can do: parse the review, and admit it.
import fs from 'node:fs';
import https from 'node:https';

const [certDir, port] = process.argv.slice(2);
const pair = { cert: fs.readFileSync(`${certDir}/tls.crt`), key: fs.readFileSync(`${certDir}/tls.key`) };

const server = https.createServer({ ...pair, keepAliveTimeout: 120_000 }, (request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    const { apiVersion, kind, request } = JSON.parse(Buffer.concat(chunks).toString());
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ apiVersion, kind, response: { uid: request.uid, allowed: true } }));
  });
});
server.listen(Number(port), '127.0.0.1');
