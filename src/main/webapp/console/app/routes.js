import { can, canRead, isRootAdmin } from "./session.js";

/**
 * @typedef {object} Route
 * @property {string} path below /console/, where `:name` stands for one segment. The first that matches wins.
 * @property {string} title
 * @property {keyof typeof SECTIONS} section
 * @property {boolean} [nav] whether the navigation lists it
 * @property {() => boolean} when whether the caller's roles have any use for it
 * @property {() => Promise<{default: import("./router.js").Page}>} load
 */

/** The navigation's headings, with their icons. */
export const SECTIONS = /** @type {const} */ ({
  Home: "home",
  Review: "review",
  Feedback: "feedback",
  Memories: "search",
  Administration: "settings",
  API: "code",
});

const anyone = () => true;
const reviewer = () => can("reviewer");
const admin = () => can("admin");
const contributor = () => can("writer", "reviewer", "admin");

/** @type {Route[]} */
export const ROUTES = [
  { path: "", title: "Home", section: "Home", nav: true, when: anyone, load: () => import("../home/home.js") },
  { path: "review", title: "Review", section: "Review", nav: true, when: reviewer, load: () => import("../review/review.js") },

  // Feedback
  { path: "feedback", title: "Inbox", section: "Feedback", nav: true, when: canRead, load: () => import("../feedback/inbox.js") },
  { path: "feedback/drafts", title: "Drafts", section: "Feedback", nav: true, when: canRead, load: () => import("../feedback/drafts.js") },
  { path: "feedback/samples", title: "Samples", section: "Feedback", nav: true, when: canRead, load: () => import("../feedback/samples.js") },
  { path: "feedback/checks", title: "Checks", section: "Feedback", nav: true, when: canRead, load: () => import("../feedback/checks.js") },
  { path: "feedback/:id", title: "Report", section: "Feedback", when: canRead, load: () => import("../feedback/triage.js") },

  // Memories
  { path: "memories", title: "Browse", section: "Memories", nav: true, when: canRead, load: () => import("../memories/browse.js") },
  { path: "memories/search", title: "Search", section: "Memories", nav: true, when: canRead, load: () => import("../memories/search.js") },
  { path: "memories/:id", title: "Memory", section: "Memories", when: canRead, load: () => import("../memories/memory.js") },

  // Administration
  { path: "admin/workareas", title: "Workareas", section: "Administration", nav: true, when: admin, load: () => import("../admin/workareas.js") },
  { path: "admin/workareas/:id", title: "Workarea", section: "Administration", when: admin, load: () => import("../admin/workarea.js") },
  { path: "admin/proposals", title: "Proposals", section: "Administration", nav: true, when: contributor, load: () => import("../admin/proposals.js") },
  { path: "admin/keys", title: "Keys", section: "Administration", nav: true, when: admin, load: () => import("../admin/keys.js") },
  { path: "admin/keys/:id", title: "Key", section: "Administration", when: admin, load: () => import("../admin/key.js") },
  { path: "admin/bindings", title: "Identity bindings", section: "Administration", nav: true, when: admin, load: () => import("../admin/bindings.js") },
  { path: "admin/principals", title: "Principals", section: "Administration", nav: true, when: isRootAdmin, load: () => import("../admin/principals.js") },
  { path: "admin/simulations", title: "Simulations", section: "Administration", nav: true, when: admin, load: () => import("../admin/simulations.js") },
  { path: "admin/vocabularies", title: "Vocabularies", section: "Administration", nav: true, when: canRead, load: () => import("../admin/vocabularies.js") },
  { path: "admin/vocabularies/:prefix", title: "Vocabulary", section: "Administration", when: canRead, load: () => import("../admin/vocabulary.js") },
  { path: "admin/datasets", title: "Datasets", section: "Administration", nav: true, when: contributor, load: () => import("../admin/datasets.js") },
  { path: "admin/datasets/:id", title: "Dataset", section: "Administration", when: contributor, load: () => import("../admin/dataset.js") },
  { path: "admin/journal", title: "Journal", section: "Administration", nav: true, when: canRead, load: () => import("../admin/journal.js") },
  { path: "admin/exports", title: "Exports", section: "Administration", nav: true, when: isRootAdmin, load: () => import("../admin/exports.js") },
  { path: "admin/settings", title: "Settings", section: "Administration", nav: true, when: isRootAdmin, load: () => import("../admin/settings.js") },

  // API
  { path: "api", title: "API reference", section: "API", nav: true, when: anyone, load: () => import("../reference/reference.js") },
];
