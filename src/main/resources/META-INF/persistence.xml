<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
             xsi:schemaLocation="https://jakarta.ee/xml/ns/persistence https://jakarta.ee/xml/ns/persistence/persistence_3_0.xsd"
             version="3.0">
  <persistence-unit name="heartwood">
    <provider>org.eclipse.persistence.jpa.PersistenceProvider</provider>
    <!-- The server's own data source if that setting names one, and otherwise web.xml's. -->
    <jta-data-source>${MPCONFIG=heartwood.db.jndi:java:app/jdbc/heartwood}</jta-data-source>
    <!-- A cache above row security would serve one tenant's rows to another. -->
    <shared-cache-mode>NONE</shared-cache-mode>
    <validation-mode>NONE</validation-mode>
    <properties>
      <property name="jboss.as.jpa.providerModule" value="application"/>
      <!-- Otherwise WildFly starts the unit before web.xml's data source exists. -->
      <property name="jboss.as.jpa.classtransformer" value="false"/>
      <property name="eclipselink.target-server" value="${MPCONFIG=heartwood.eclipselink.server:Glassfish}"/>
      <property name="eclipselink.target-database" value="PostgreSQL"/>
      <!-- Otherwise reads use a second connection, on which no tenant is set. -->
      <property name="eclipselink.transaction.join-existing" value="true"/>
      <property name="eclipselink.jdbc.batch-writing" value="JDBC"/>
      <property name="eclipselink.jdbc.batch-writing.size" value="1000"/>
      <property name="eclipselink.weaving" value="false"/>
      <property name="eclipselink.logging.parameters" value="false"/>
    </properties>
  </persistence-unit>
</persistence>
