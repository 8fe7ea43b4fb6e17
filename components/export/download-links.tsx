const FORMATS = [
  { label: "CSV", extension: ".csv" },
  { label: "JSON", extension: "" },
  { label: "LaTeX", extension: ".tex" },
  { label: "SVG", extension: ".svg" },
];

interface Props {
  name: string;
  /** JSON's address has no extension. */
  address: (extension: string) => string;
}

export function DownloadLinks({ name, address }: Props) {
  return (
    <ul aria-label="Downloads" className="flex flex-wrap gap-2">
      {FORMATS.map(({ label, extension }) => (
        <li key={label}>
          <a
            href={address(extension)}
            download={name + (extension || ".json")}
            className="button button-small text-ink"
          >
            {label}
          </a>
        </li>
      ))}
    </ul>
  );
}
