import { createTransport } from "nodemailer";
import type { Mailer } from ".";

export const smtpTransport = (url: string) =>
  createTransport({ url, connectionTimeout: 10_000, greetingTimeout: 10_000, socketTimeout: 30_000 });

export function smtpMailer({ url, from }: { url: string; from: string }): Mailer {
  const transport = smtpTransport(url);
  return {
    medium: "smtp",
    async send({ to, subject, text }) {
      await transport.sendMail({ from, to: { name: "", address: to }, subject, text });
    },
  };
}

export function consoleMailer(print: (text: string) => void): Mailer {
  return {
    medium: "console",
    send({ to, subject, text }) {
      print(`\nMail for ${to} (ASSAY_SMTP_URL is not set, so it is shown here)\n${subject}\n\n${text}\n`);
      return Promise.resolve();
    },
  };
}
