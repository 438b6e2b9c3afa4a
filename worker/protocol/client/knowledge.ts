import { z } from "zod";
import type { AgentRef } from "../agent-ref.ts";
import type { Passage } from "../knowledge.ts";
import { ofAgent } from "./agents.ts";
import { bytes } from "./fields.ts";
import { takes } from "./operation.ts";

export interface DocumentView {
  name: string;
  /** Of the file that it was read from. */
  size: number;
  addedAt: number;
  passages: number;
  /** Only a PDF has these two. A page without text is often a scan. */
  pages?: number;
  emptyPages?: number;
  /** Whether it has vectors from the embedding model that is set now. */
  hasVectors: boolean;
}

export interface KnowledgeView {
  documents: DocumentView[];
  /** Stored documents that cannot be read, each by the name that removes it. */
  damaged: { name: string; problem: string }[];
}

export interface Added extends DocumentView {
  replaced: boolean;
  /** Why it has no vectors, although an embedding model is set. */
  warning?: string;
}

export interface Findings {
  hits: (Passage & { name: string })[];
  /** Why the search was narrower than it should have been. */
  notes: string[];
}

export interface KnowledgeProgress {
  name: string;
  /** Reading counts pages, and embedding counts passages. */
  stage: "reading" | "embedding";
  done: number;
  total: number;
}

/** It sends what is being added, or nothing, whenever that or the documents change. */
export interface KnowledgeTopic {
  key: { agent?: AgentRef };
  event: { type: "knowledge"; progress?: KnowledgeProgress };
}

/** Without an agent, an operation is about the one that the engine was started for. */
const library = z.object({ agent: ofAgent.shape.agent.optional() });
const name = z.string().min(1).max(4096);

export const knowledgeCommands = {
  /** Replaces a document of the same name. */
  "knowledge.add": takes(library.extend({ name, bytes })).returns<Added>(),
  /** Adds a file, by the path that a session's tools use, to the knowledge of its agent. */
  "knowledge.addFile": takes(z.object({ sessionId: z.string(), path: name })).returns<Added>(),
  "knowledge.remove": takes(library.extend({ name })).returns(),
  /** Makes the vectors that documents lack, as they do after a change of embedding model. */
  "knowledge.embed": takes(library).returns(),
  /** Stops the work under way and what waits for it. A document that has been read stays. */
  "knowledge.cancel": takes(library).returns(),
};

export const knowledgeQueries = {
  "knowledge.list": takes(library).returns<KnowledgeView>(),
  "knowledge.search": takes(library.extend({ query: z.string() })).returns<Findings>(),
};
