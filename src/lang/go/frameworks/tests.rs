use expect_test::expect;

use crate::lang::fixture::Fixture;

#[test]
fn each_router_joins_its_groups() {
    let fixture = Fixture::new(
        r#"
=== go.mod
module shop
=== handlers.go
package main
func list() {}
func one() {}
func guard() {}
=== standard.go
package main
import "net/http"
func standard() {
    mux := http.NewServeMux()
    mux.HandleFunc("GET /jars/{id}", one)
    http.HandleFunc("/health", list)
    api := http.NewServeMux()
    api.HandleFunc("GET /lids", list)
    mux.Handle("/api/", http.StripPrefix("/api", api))
}
=== gin.go
package main
import "github.com/gin-gonic/gin"
func withGin() {
    engine := gin.Default()
    api := engine.Group("/gin", guard)
    api.POST("/jars", list)
    more(api.Group("/more"))
}
func more(group *gin.RouterGroup) { group.GET("/:id", one) }
=== echo.go
package main
import "github.com/labstack/echo/v4"
func withEcho() {
    server := echo.New()
    server.Group("/echo").DELETE("/jars/:id", one, guard)
}
=== other.go
package main
func other(cache Cache) { cache.Get("/key", one) }
"#,
    );
    expect![[r#"
        DELETE /echo/jars/:id one guard
        POST /gin/jars guard list
        GET /gin/more/:id guard one
        GET /jars/{id} one
        ANY /health list
        GET /api/lids list
    "#]]
    .assert_eq(&fixture.routes());
}
