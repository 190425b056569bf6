/** The same reach, as each kind of storage takes it. */
import { randomBytes } from "node:crypto";
import type { Reach } from "./reach.ts";

export const documents = { seaweedfs: seaweedIdentities, aws: iamPolicies };

/** For `weed s3 -config`. Each identity gets new keys. */
function seaweedIdentities(bucket: string, all: Reach[]): object {
  const on = (verb: string) => (prefix: string) => `${verb}:${bucket}${prefix && `/${prefix}*`}`;
  return {
    identities: all.map(({ name, read, write }) => ({
      name,
      credentials: [{ accessKey: randomBytes(10).toString("hex"), secretKey: randomBytes(30).toString("base64url") }],
      actions: [...read.map(on("Read")), ...read.map(on("List")), ...write.map(on("Write"))],
    })),
  };
}

/** One policy for each identity, by its name. */
function iamPolicies(bucket: string, all: Reach[]): object {
  const arn = `arn:aws:s3:::${bucket}`;
  const allow = (Sid: string, Action: string[], prefixes: string[]) =>
    prefixes.length > 0 ? [{ Sid, Effect: "Allow", Action, Resource: prefixes.map((each) => `${arn}/${each}*`) }] : [];
  const policyOf = ({ read, write }: Reach) => ({
    Version: "2012-10-17",
    Statement: [
      {
        Sid: "List",
        Effect: "Allow",
        Action: ["s3:ListBucket"],
        Resource: [arn],
        ...(!read.includes("") && { Condition: { StringLike: { "s3:prefix": read.map((each) => `${each}*`) } } }),
      },
      ...allow("Read", ["s3:GetObject"], read),
      ...allow("Write", ["s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload"], write),
    ],
  });
  return Object.fromEntries(all.map((reach) => [reach.name, policyOf(reach)]));
}
