use expect_test::expect;

use crate::lang::fixture::Fixture;

#[test]
fn lomboks_members_lead_to_their_fields() {
    let fixture = Fixture::new(
        r#"
=== shop/Jar.java
package shop;
import lombok.*;
@Data @Builder
public class Jar {
    private Lid lid;
    private boolean open;
    private final int size;
    private static int count;
    @Getter(AccessLevel.NONE) private int hidden;
    private String label;
    public String getLabel() { return ""; }
}
=== shop/Lid.java
package shop;
public class Lid { @lombok.Getter private int width; private int depth; }
=== shop/Use.java
package shop;
class Use {
    void run(Jar jar) {
        jar.getLid().getWidth();
        jar.setOpen(jar.isOpen());
        jar.getLabel();
        Jar.builder().size(1).lid(null).build().getSize();
        jar.setSize(1); jar.getCount(); jar.getHidden(); jar.getLid().getDepth();
    }
}
"#,
    );
    expect![[r#"
        Use.java:3 Jar
        Use.java:4 Jar.lid Lid.width
        Use.java:5 Jar.open Jar.open
        Use.java:6 Jar.getLabel
        Use.java:7 Jar Jar.size Jar.lid Jar.size
        Use.java:8 Jar.lid
    "#]]
    .assert_eq(&fixture.edges_from("Use.java"));
}

#[test]
fn springs_mappings_are_routes_in_java_and_kotlin() {
    let fixture = Fixture::new(
        r#"
=== Kites.java
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping("/kites")
class Kites {
    static final String TAIL = "/tail";
    @GetMapping void all() {}
    @PostMapping({"/{id}", "new"}) void add() {}
    @RequestMapping(value = TAIL, method = {RequestMethod.PUT, RequestMethod.DELETE}) void tail() {}
    @RequestMapping(path = "/any") void any() {}
}
=== Remote.java
@FeignClient("wind") interface Remote { @GetMapping("/wind") void wind(); }
=== Reels.kt
@RestController
@RequestMapping("/reels")
class Reels {
    @GetMapping("/{id}") fun one() {}
    @PatchMapping(value = ["/a", "/b"]) fun both() {}
}
"#,
    );
    expect![[r#"
        GET /kites Kites.all
        POST /kites/{id} Kites.add
        POST /kites/new Kites.add
        PUT /kites/tail Kites.tail
        DELETE /kites/tail Kites.tail
        ANY /kites/any Kites.any
        GET /reels/{id} Reels.one
        PATCH /reels/a Reels.both
        PATCH /reels/b Reels.both
    "#]]
    .assert_eq(&fixture.routes());
}

#[test]
fn a_published_event_reaches_the_listeners_of_its_type() {
    let fixture = Fixture::new(
        r#"
=== Events.java
record Paid(int id) {}
record Lost(int id) {}
class Mailer {
    @EventListener void onPaid(Paid event) {}
    @EventListener void onLost(Lost event) {}
}
=== Till.java
class Till {
    ApplicationEventPublisher events;
    void pay() { events.publishEvent(new Paid(1)); }
}
"#,
    );
    expect![[r#"
        Events.java:4 spring implicit Mailer.onPaid
        Events.java:5 spring implicit Mailer.onLost
        Till.java:3 spring implicit Mailer.onPaid
    "#]]
    .assert_eq(&fixture.framework_edges());
}

#[test]
fn a_statement_of_mybatis_uses_its_method_and_the_fields_that_it_names() {
    let fixture = Fixture::new(
        r#"
=== shop/Jars.java
package shop;
public interface Jars { Jar find(int id); void add(Jar jar); }
=== shop/Jar.java
package shop;
public class Jar { private int seal; private int size; }
=== JarsMapper.xml
<?xml version="1.0"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "mybatis-3-mapper.dtd">
<mapper namespace="shop.Jars">
  <resultMap id="row" type="shop.Jar"><result column="s" property="seal"/></resultMap>
  <select id="find" resultMap="row">select * from jar where id = #{id}</select>
  <!-- <select id="add"/> -->
  <insert id="add" parameterType="shop.Jar">insert into jar values (#{size})</insert>
</mapper>
"#,
    );
    expect![[r#"
        JarsMapper.xml:3 Jars
        JarsMapper.xml:4 Jar Jar.seal
        JarsMapper.xml:5 Jars.find
        JarsMapper.xml:7 Jars.add Jar
    "#]]
    .assert_eq(&fixture.edges_from(".xml"));
}
