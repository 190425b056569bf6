import { expect, test } from "vitest";
import { freePorts } from "./ports.ts";

test("no port is given twice, though none of them is in use yet", async () => {
  const ports = [];
  for (let call = 0; call < 200; call++) ports.push(...(await freePorts(9)));
  expect(new Set(ports).size).toBe(1800);
});
