use expect_test::expect;

use crate::lang::fixture::Fixture;

#[test]
fn routes_lead_to_the_actions_of_their_controllers() {
    let fixture = Fixture::new(
        r#"
=== config/routes.rb
Rails.application.routes.draw do
  root "kites#index"
  resources :kites, only: [:index, :update] do
    member { post :launch }
    collection { put :update }
  end
  scope controller: "kites", action: "launch" do
    get "update"
  end
  namespace :admin do
    get "wind", to: "kites#index"
  end
end
=== app/controllers/kites_controller.rb
class KitesController
  def index; end
  def update; end
  def launch; end
end
=== app/controllers/admin/kites_controller.rb
class Admin::KitesController
  def index; end
end
"#,
    );
    expect![[r#"
        GET / app/controllers/kites_controller.rb::KitesController.index
        GET /kites app/controllers/kites_controller.rb::KitesController.index
        PATCH /kites/:id KitesController.update
        PUT /kites/:id KitesController.update
        POST /kites/:id/launch KitesController.launch
        PUT /kites KitesController.update
        GET /update KitesController.launch
        GET /admin/wind app/controllers/admin/kites_controller.rb::KitesController.index
    "#]]
    .assert_eq(&fixture.routes());
}

#[test]
fn a_view_sees_helpers_and_the_variables_of_its_controller() {
    let fixture = Fixture::new(
        r#"
=== app/helpers/kites_helper.rb
module KitesHelper
  def tail_label(kite); end
end
=== app/models/kite.rb
class Kite
  def tail; end
end
=== app/controllers/kites_controller.rb
class KitesController
  helper_method :pilot
  def show; @kite = Kite.new; end
  def pilot; end
  def secret; end
end
=== app/views/kites/show.html.erb
<% if pilot %>
  <p>tail_label <%= tail_label(@kite.tail) -%></p>
<% end # of pilot %><%# tail_label %><%%= pilot %>
<%= secret %>
"#,
    );
    expect![[r#"
        show.html.erb:1 KitesController.pilot
        show.html.erb:2 KitesHelper.tail_label KitesController.@kite Kite.tail
    "#]]
    .assert_eq(&fixture.edges_from(".erb"));
}

#[test]
fn the_columns_of_the_schema_are_attributes() {
    let fixture = Fixture::new(
        r#"
=== db/schema.rb
ActiveRecord::Schema[8.0].define(version: 1) do
  create_table "kites" do |t|
    t.string "colour"
    t.boolean "is_flying"
  end
  create_table "old_reels" do |t|
    t.string "colour"
  end
end
=== app/models/kite.rb
class Kite < ActiveRecord::Base
  def describe = is_flying? && colour && id
end
class Reel < ActiveRecord::Base
  self.table_name = "old_reels"
  def paint = self.colour = Kite.first.colour
end
"#,
    );
    expect![[r#"
        kite.rb:2 kites.is_flying kites.colour kites.id
        kite.rb:6 old_reels.colour Kite kites.colour
    "#]]
    .assert_eq(&fixture.edges_from("kite.rb"));
}

#[test]
fn the_blocks_of_rspec_are_tests() {
    let fixture = Fixture::new(
        r#"
=== spec/kite_spec.rb
RSpec.describe Kite do
  context "in wind" do
    it("flies") { fly }
  end
end
"#,
    );
    expect![[r#"
        test Kite 1-5
        test Kite.in wind 2-4
        test Kite.in wind.flies 3-3
    "#]]
    .assert_eq(&fixture.outline());
}

#[test]
fn the_title_of_a_test_is_no_rival_of_a_method() {
    crate::lang::fixture::check_calls(
        r#"
=== kite.rb
class Kite; def reel_in; end; end
=== spec/kite_spec.rb
describe "reel_in" do
  it("works") { |anything| anything.reel_in } # => Kite.reel_in
end
"#,
    );
}
