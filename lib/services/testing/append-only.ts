import { expect } from "vitest";

/** The database's own trigger must refuse this change. */
export const expectAppendOnly = (change) =>
  expect(change).rejects.toMatchObject({ cause: { message: expect.stringMatching(/append-only/) } });
