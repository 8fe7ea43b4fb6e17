import type { GradingView } from "@/lib/contracts/api/grading";
import { inertText } from "../ui/inert-text";
import { Table } from "../ui/table";

export function TestList({ tests }: { tests: NonNullable<GradingView["tests"]> }) {
  return (
    <Table label="The grader’s tests">
      <thead>
        <tr>
          <th scope="col">Test</th>
          <th scope="col" className="number">
            {tests.filter(({ passed }) => passed).length} of {tests.length} passed
          </th>
        </tr>
      </thead>
      <tbody>
        {tests.map(({ name, passed }, index) => (
          <tr key={index}>
            <th scope="row" className="font-normal wrap-anywhere">
              {inertText(name)}
            </th>
            <td className={passed ? "number" : "number text-alarm"}>{passed ? "Passed" : "Failed"}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
