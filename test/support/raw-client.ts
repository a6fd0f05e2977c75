import fs from 'node:fs';
import path from 'node:path';
import tls from 'node:tls';
import { eventually } from './wait.ts';

/** One TLS connection to the webhook, for tests that send a request in pieces. */
export class RawClient {
  readonly socket: tls.TLSSocket;
  readonly closed: Promise<unknown>;
  received = '';

  static head(length: number): string {
    return `POST /validate HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: ${length}\r\n\r\n`;
  }

  constructor({ port, certDir }: { port: number; certDir: string }) {
    const ca = fs.readFileSync(path.join(certDir, 'ca.crt'));
    this.socket = tls.connect({ host: '127.0.0.1', port, ca });
    this.socket.on('data', (chunk) => (this.received += chunk)).on('error', () => {});
    this.closed = new Promise((resolve) => this.socket.once('close', resolve));
  }

  send(text: string | Buffer): void {
    this.socket.write(text);
  }

  /** Waits for the next whole reply, and gives it with its headers. */
  async reply(): Promise<string> {
    await eventually(() => this.received.endsWith('}'), { interval: 5 });
    const reply = this.received;
    this.received = '';
    return reply;
  }

  post(body: string): Promise<string> {
    this.send(RawClient.head(body.length) + body);
    return this.reply();
  }
}
