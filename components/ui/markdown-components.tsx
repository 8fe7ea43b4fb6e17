import type { Components } from "react-markdown";

/** For Markdown that someone else wrote. */
export const markdownComponents: Components = {
  // The page has its own first two levels.
  h1: "h3",
  h2: "h4",
  h3: "h5",
  h4: "h6",
  h5: "h6",
  // A remote image would tell its host who reads the page.
  img: ({ alt }) => <span className="text-muted">[Image{alt && `: ${alt}`}]</span>,
  // A relative link means a file in the agent's workspace, which has no address here.
  a: ({ href = "", children }) =>
    /^https?:/i.test(href) ? (
      <a href={href} rel="nofollow noreferrer" className="link">
        {children}
      </a>
    ) : (
      children
    ),
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
};
