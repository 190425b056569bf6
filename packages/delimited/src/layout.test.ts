import { describe, expect, test } from "vitest";
import { checkFooter } from "./footer.ts";
import { findHeader, type HeaderOptions } from "./header.ts";
import { FileRefusal } from "./refusal.ts";
import { isBlank, type Row } from "./row.ts";

/** `|` ends a line. */
function rowsOf(text: string): Row[] {
  const rows = text.split("|").map((line, index) => ({ line: index + 1, cells: line.split(",") }));
  return rows.filter((row) => !isBlank(row));
}

function refusalOf(work: () => unknown): { line?: number; hint?: string } | undefined {
  try {
    work();
  } catch (error) {
    if (!(error instanceof FileRefusal)) throw error;
    return { line: error.findings[0]?.line, hint: error.hint };
  }
  return undefined;
}

const stock = "Item,Qty,Price,Sold|lamp,3,9.5,2024-01-05|rug,4,20,2024-02-06";
const rooms = "Room,Team,Topic|North,Sales,Targets|South,Legal,Leases";

describe("the header", () => {
  test.each<[string, string, header: number, data: number]>([
    ["a title", `Stock,,,|${stock}`, 2, 3],
    ["comments", `# from a, b, c, d|// today|${stock}`, 3, 4],
    ["remarks as wide as the table", `Stock,,,|Prepared by,Finance,Region,North|,,,|${stock}`, 4, 5],
    ["names of groups", `Product,Figures,,Dates|${stock}`, 2, 3],
    ["a title above text", `Our bookings,,|${rooms}`, 2, 3],
    ["a title that is set apart from text", `Bookings,,||${rooms}`, 3, 4],
    ["units in brackets", "item,qty,weight|(name),(in boxes),(in grams)|lamp,3,9.5|rug,4,20", 1, 3],
    ["units above figures only", "item,qty,price|,pcs,€|lamp,3,9.5|rug,4,20", 1, 3],
    ["symbols of units", "time,mass|s,kg|1,2|3,4", 1, 3],
    ["a currency", "time,price|min,EUR|1,2|3,4", 1, 3],
    ["years as names", "land,2019,2020|NO,5,6|SE,1500,2500", 1, 2],
    ["numbers that count up as names", "name,1,2,3,4|a,5,6,7,9|b,1,1,1,1", 1, 2],
    ["shares as names", "name,10%,50%|a,1,2|b,3,4", 1, 2],
    ["an index without a name", ",name|x,Ann|y,Bob", 1, 2],
    ["another column without a name", "a,,c|1,2,3|4,5,6", 1, 2],
    ["a column of text without a name", "Room,,Topic|North,Sales,Targets|South,Legal,Leases", 1, 2],
    ["names in words beside such a column", "Room name,,Main topic|North,Sales,Targets|South,Legal,Leases", 1, 2],
    ["a last column of text without a name", "a,b,c,|North,Sales,Targets,Ann|South,Legal,Leases,Bob", 1, 2],
    ["few names above a row of data", "kind,code,,|lamp,A-1,x,y|rug,A-2,p,q|pot,A-3,r,s", 1, 2],
    ["unnamed figures beside names that stand out", "Item,,Place|lamp,3,hall|rug,4,attic", 1, 2],
    ["a title, and a blank row above data", "Our parts,|kind,code||lamp,A-1|rug,A-2|pot,A-3", 2, 4],
    ["years as names, one above figures like years", "land,2019,2020|NO,1850,1950|SE,1700,2010", 1, 2],
    ["a word among figures, beside a name", "name,qty|Bolt,pending|Nut,3|Pin,4", 1, 2],
    ["a word among figures, beside a code", "part,qty|B-12,pending|N-7,3|P-140,4", 1, 2],
    ["a word among figures, beside texts of two styles", "Name,Kind,Qty|Bolt,steel,TBD|Nut,brass,3|Pin,zinc,4", 1, 2],
    ["a code fence above one column", "```csv|city|Oslo|Lyon", 2, 3],
    ["a blank first value in one column", "city||Oslo|Lyon", 1, 3],
    ["bounds in the first row", "lead,zinc|<0.5,<2|1.5,7|2.5,9", 1, 2],
    ["a name that is also a value", "name,type|id,int|name,text", 1, 2],
    ["a missing figure in the first row", "name,score|Ann,n/a|Bob,5|Cy,7", 1, 2],
    ["a loose figure in the first row", "name,score|Ann,about 6|Bob,5|Cy,7", 1, 2],
    ["a word that other rows have too", "name,score|Ann,absent|Bob,5|Cy,absent|Di,4|Ed,2", 1, 2],
    ["a word beside a figure that fits", "id,score|1,absent|2,5|3,7", 1, 2],
  ])("is found with %s", (_, text, header, data) => {
    const { headers, body } = findHeader(rowsOf(text), {}, []);
    expect([headers.join(), body[0]?.line]).toEqual([text.split("|")[header - 1], data]);
  });

  test.each<[string, line: number, option: string]>([
    ["4/17/2025,6:00:00,NaN|4/17/2025,7:00:00,40|4/17/2025,8:00:00,41.5", 1, "turn off the option header"],
    ["lamp,n/a|rug,4|pot,5", 1, "turn off the option header"],
    ["lamp,,x|rug,4,y|pot,5,z", 1, "turn off the option header"],
    ["lamp,$5|rug,$6.50|pot,$7", 1, "turn off the option header"],
    ["lamp,true|rug,false", 1, "turn off the option header"],
    ["A-1,lamp|A-2,rug|A-3,pot", 1, "turn off the option header"],
    ["Ann,ann@example.org|Bob,bob@example.com", 1, "turn off the option header"],
    ["North,Sales|North,Legal|South,Sales", 1, "turn off the option header"],
    ["Report,,|1,2,3|4,5,6", 1, "turn off the option header"],
    ["Bookings,,,,,|Room,Team,Topic,,,|North,Sales,Targets,,,|South,Legal,Leases,,,", 1, "the option skipRows"],
    [`Our bookings,,|Prepared by,Finance,North||${rooms}`, 2, "the option skipRows"],
    ["Full name,|Ann Lee,|Bob Ray,away|Cy Fox,", 1, "the option skipRows"],
    [`${"Key,value,,|".repeat(25)}${stock}`, 1, "the option skipRows"],
    ["Prepared by,Finance||Item,Qty|lamp,3|rug,4", 3, "skipRows as 2"],
    [`Prepared by,Finance,On,2024-01-01|${stock}`, 2, "skipRows as 1"],
    ["Land,People,People|Name,2019,2020|NO,5,6|SE,7,8", 2, "skipRows as 1"],
    ["Item,Figures,,Day|,Qty,Price,|lamp,3,2.5,2024-01-01|rug,4,3.5,2024-01-02", 2, "skipRows as 1"],
    ["item,qty,weight|name,boxes,grams|text,int,float|lamp,3,9.5|rug,4,20", 3, "skipAfterHeader as 2"],
    ["Details,Values|Part,Count|Bolt,12|Nut,3", 2, "skipRows as 1"],
    ["Details,Values|name,qty|Bolt,12|Nut,3", 2, "skipRows as 1"],
    ["Details,Values|name,Qty|Bolt,12|Nut,3", 2, "skipRows as 1"],
    ["Details,Values|Species,n|Owl,12|Jay,3", 2, "skipRows as 1"],
    ["Who,,Where,,Sum|First,Last,City,Land,qty|Ann,Lee,Oslo,Norway,3|Bob,Ray,Lyon,France,4", 2, "skipRows as 1"],
    ["name,qty|,TBD|nut,3|pin,4", 2, "turn on the option header"],
    [`Prepared by,Finance,|${rooms}`, 1, "the option skipRows"],
    [
      "Bookings,March,,Finance||Room,Team,Topic,Host|North,Sales,Targets,Ann|South,Legal,Leases,Bob",
      1,
      "the option skipRows",
    ],
    ["Who,,Contact|Name,Team,Mail|Ann,Sales,ann@example.org|Bob,Legal,bob@example.org", 1, "the option skipRows"],
    ["Who,,Where,|First,Last,City,Land|Ann,Lee,Oslo,Norway|Bob,Ray,Lyon,France", 1, "the option skipRows"],
    ["Our offices||City|Oslo|Lyon", 1, "the option skipRows"],
    ["reading|-|12.5|3", 2, "skipAfterHeader as 1"],
    ["a,b|---,---|1,2|3,4", 2, "skipAfterHeader as 1"],
    ["low,high|tbd,tbd|1,2|3,4", 2, "turn on the option header"],
  ])("of %.50s is in doubt", (text, line, option) => {
    const refusal = refusalOf(() => findHeader(rowsOf(text), {}, []));
    expect(refusal).toEqual({ line, hint: expect.stringContaining(option) });
  });

  test.each<[HeaderOptions, header: string, rows: number]>([
    [{ header: true }, "a,,c", 2],
    [{ skipRows: 0 }, "a,,c", 2],
    [{ skipAfterHeader: 1 }, "a,,c", 1],
    [{ header: false }, ",,", 3],
  ])("is no longer in doubt with %o", (options, header, rows) => {
    const { headers, body } = findHeader(rowsOf("a,,c|x,1,z|p,2,r"), options, []);
    expect([headers.join(), body.length]).toEqual([header, rows]);
  });
});

describe("the last rows", () => {
  test.each<[string, line: number, count: number]>([
    ["a,1|b,2|Total,3", 3, 1],
    ["a,12.5,1|b,20.25,2|c,3,4|Celkem,35.75,7", 4, 1],
    ["a,$12|b,$20|,$32", 3, 1],
    ["1,12|2,(20)|All,-8", 3, 1],
    ["1,a,2|2,b,3|Source: us,,", 3, 1],
    ["a,2|b,3||Source: us,|Printed today,", 4, 2],
    ["Oslo|Lyon|```", 3, 1],
    ["a,2|b,3|Total,5||Source: us,", 3, 2],
  ])("of %s are refused", (text, line, count) => {
    const refusal = refusalOf(() => checkFooter(rowsOf(text), true));
    expect(refusal).toEqual({ line, hint: expect.stringContaining(`skipFooter as ${count} to`) });
  });

  test.each([
    "a,1|b,2|c,3",
    "a,10|b,20|,30",
    "a,1|b,2|c,3|d,6",
    "1,a|2,b|3,",
    "a,2|b,3|c,",
    "Total,2|b,3",
    "112,sub,86|113,sum,86",
    "a||b|c",
  ])("of %s are data", (text) => expect(refusalOf(() => checkFooter(rowsOf(text), true))).toBeUndefined());
});
