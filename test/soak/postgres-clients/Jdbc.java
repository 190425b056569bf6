import java.math.BigDecimal;
import java.sql.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Asks each question seven times, since the driver turns to named statements and binary values at the fifth. */
class Jdbc {
  public static void main(String[] args) throws Exception {
    var url = "jdbc:postgresql://127.0.0.1:" + args[0] + "/lake?currentSchema=shop";
    try (var connection = DriverManager.getConnection(url, args[1], args[2])) {
      var meta = connection.getMetaData();
      ask("valid", () -> connection.isValid(10) + " " + connection.getSchema() + " " + connection.getTransactionIsolation());
      ask("catalogs", () -> rows(meta.getCatalogs(), "TABLE_CAT"));
      ask("schemas", () -> rows(meta.getSchemas(), "TABLE_SCHEM"));
      ask("tables", () -> rows(meta.getTables(null, "shop", "%", null), "TABLE_NAME", "TABLE_TYPE", "REMARKS"));
      ask("keyed", () -> rows(meta.getTables(null, null, "jdbc%", null), "TABLE_NAME", "TABLE_TYPE"));
      ask("columns", () -> rows(meta.getColumns(null, "shop", "orders", "%"), "COLUMN_NAME", "TYPE_NAME", "NULLABLE"));
      ask("scale", () -> rows(meta.getColumns(null, "shop", "orders", "total"), "COLUMN_SIZE", "DECIMAL_DIGITS"));
      ask("keys", () -> rows(meta.getPrimaryKeys(null, "shop", "orders")) + rows(meta.getImportedKeys(null, "shop", "orders"))
          + rows(meta.getIndexInfo(null, "shop", "orders", false, true)));
      ask("primary key", () -> rows(meta.getPrimaryKeys(null, "work", "jdbc_keyed"), "COLUMN_NAME", "KEY_SEQ", "PK_NAME"));
      ask("index", () -> rows(meta.getIndexInfo(null, "work", "jdbc_keyed", true, true), "INDEX_NAME", "COLUMN_NAME"));
      ask("foreign key", () -> rows(meta.getImportedKeys(null, "work", "jdbc_keyed"), "FKCOLUMN_NAME", "PKTABLE_NAME", "PKCOLUMN_NAME"));
      ask("types", () -> rows(meta.getTypeInfo(), "TYPE_NAME").contains("timestamptz"));
      ask("keywords", () -> meta.getSQLKeywords().contains("qualify"));
      ask("zoned", () -> rows(connection.createStatement().executeQuery(
          "SELECT placed::text AS t, date_trunc('day', placed)::text AS d FROM orders WHERE id = 1"), "t", "d"));

      var read = connection.prepareStatement("SELECT * FROM orders WHERE id = ? AND total > ? AND placed < ? AND ? <> ''");
      read.setLong(1, 1);
      read.setBigDecimal(2, new BigDecimal("0.005"));
      read.setObject(3, OffsetDateTime.parse("2031-01-01T00:00:00+02:00"));
      read.setString(4, "x");
      ask("described", () -> read.getMetaData().getColumnTypeName(2));
      ask("row", () -> {
        var row = read.executeQuery();
        row.next();
        return List.of(row.getInt(1), row.getBigDecimal(2), row.getObject(3, OffsetDateTime.class),
            Arrays.toString((Object[]) row.getArray(4).getArray()), String.valueOf(row.getString(5)));
      });

      var write = connection.prepareStatement("INSERT INTO work.jdbc VALUES (?, ?, ?, ?)");
      write.setDate(1, java.sql.Date.valueOf("2030-01-02"));
      write.setTimestamp(2, Timestamp.valueOf("2030-01-02 03:04:05.678"));
      write.setBytes(3, new byte[] {0, -1});
      write.setDouble(4, 0.1);
      ask("written", write::executeUpdate);

      connection.setAutoCommit(false);
      ask("paged", () -> {
        var statement = connection.prepareStatement("SELECT i FROM range(3000) t(i)");
        statement.setFetchSize(1024);
        return rows(statement.executeQuery(), "i").split(", ").length;
      });
      ask("rolled back", () -> {
        for (int row = 0; row < 2; row++) write.addBatch();
        write.executeBatch();
        var savepoint = connection.setSavepoint();
        write.executeUpdate();
        connection.rollback(savepoint);
        var seen = rows(connection.createStatement().executeQuery("SELECT count(*) AS n FROM work.jdbc"), "n");
        connection.rollback();
        return seen;
      });
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      write.executeUpdate();
      ask("isolation", connection::getTransactionIsolation);
      connection.commit();
    }
  }

  static void ask(String name, Callable<Object> question) throws Exception {
    var answers = new LinkedHashSet<String>();
    for (int run = 0; run < 7; run++) answers.add(String.valueOf(question.call()));
    System.out.println(name + ": " + String.join(" OR ", answers));
  }

  static String rows(ResultSet result, String... columns) throws SQLException {
    var rows = new ArrayList<String>();
    while (result.next()) {
      var cells = new ArrayList<String>();
      for (var column : columns) cells.add(result.getString(column));
      rows.add(String.join(" ", cells));
    }
    return rows.toString();
  }
}
