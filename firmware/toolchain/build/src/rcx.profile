Machine>::report 2.60
 / 0
action::act 5.76
 / 95 0 0 0 0 - 90 29 66
 /as_identifier 91
 /as_identifier/then 100
 /bear 95
 /bear/anchor_newborn 100 100
 /element_for 36 0 63
 /element_for/new_element 5
 /evaluate 0
 /prefer 0 100 96
 /prefer/hold_derivation 90
 /prefer/is_lasting 45
 /prefer/new_preference/allocate_unset/take_cell 7
 /referent_of 9
action::carry_out 3.00
 / 62 51 43 96 0
 /evaluate 98 59
 /next/first/filter 24
action::evaluate_referent 0.02
 / 100 -
 /evaluate 95
action::fire 2.91
 / 90 66 90
 /settle_newborn 0
 /settle_newborn/first/filter 66
action::perform 0.49
 / 100 81 88 0 100 -
agenda::mark_fired 3.00
 /take 69
agenda::retract_instantiations 3.01
 / 3 2 3
 /contains/contains 1
 /next 49 56
 /take 93
backtrace::backtrace 0.08
 / 96 0
 /first/filter 15
 /next/first/filter 50
backtrace::end_trace 0.17
 /pop/first/filter 30
backtrace::find_grounds 0.08
 / 90 32 79 68 89 19 0 7 96 78
 /first/filter 23
 /next/first/filter 27
 /reach_selection 100 -
backtrace::is_about_grounds 0.02
 / 0 0
 /any/try_fold/next/{{closure}}/next/first/filter 0
 /any/try_fold/{{closure}}/{{closure}} 100
 /any/try_fold/{{closure}}/{{closure}}/any/try_fold/next 50
 /any/try_fold/{{closure}}/{{closure}}/any/try_fold/{{closure}} 33
 /as_identifier 100
 /as_identifier/then 100
backtrace::merge_grounds 0.01
 / 5 100 95
 /constrains_grounds 100
 /constrains_grounds/as_identifier 100 -
 /constrains_grounds/as_identifier/then 100 -
 /next 8 25
 /next/first/filter 8
backtrace::reach 0.55
 / 71
build::add_nested_condition 0.54
 / 100 3 0 0 24 14
 /equip 0
 /equip/set_pattern 42 100
 /find_child/find 78 61
 /find_child/find/{{closure}}/{{closure}} 42
 /find_memory 16
 /find_memory/find_child/find 88 86
 /find_memory/find_child/find/{{closure}}/{{closure}} 99
 /split/first/filter 50
build::adopt 0.58
build::catch_up 0.57
 / 14 0 0 -
 /memory_of 29
 /next/first/filter 77
build::new_node 0.57
build::subscribe 0.49
build::tests_the_same 0.09
 / 0 73 76
clause::add_unique 1.52
 / 96
 /first/filter/{{closure}}/ne 26
clause::are_calls 3.49
 /from_operand 65 -
 /from_operand/then 0 -
clause::copy_calls 0.00
clause::copy_clause 1.26
 / 100 -
 /first_inside 84
clause::copy_clauses 0.52
 / 82
clause::copy_operands 1.26
 / 84 0
 /is_held 36
 /next 21
clause::free_clause 3.17
 / 0
 /is_held 31
 /next 25
 /pop/first/filter 100
 /release_derivation 80
clause::free_clauses 1.22
 /pop/first/filter 41
clause::new_clause 1.94
clause::same_clause 3.81
 / 100 - 89 49 100
 /first_inside 100
 /is_like 100 23
 /next 7
 /referent_of 100
clause::same_clauses 0.22
 / 98 0 0 100
clause::set_operand 4.65
consistency::check_decisions 1.99
 / 13 71
 /filter 46 2
 /stands 99 97 81 12 0 100 0
 /stands/selected 99
cycle::commit 4.96
 / 87 79 99 100
 /apply_preferences 88 80 61 4 2 0
 /apply_preferences/as_identifier 25
 /apply_preferences/as_identifier/then 100
 /apply_preferences/close_dependencies 93
 /apply_preferences/close_dependencies/next/first/filter 47
 /apply_preferences/end_innate_support 100 100 100 100 -
 /apply_preferences/end_innate_support/next 25
 /apply_preferences/persist 0 95 0 - - -
 /apply_preferences/persist/next/first/filter 49
 /apply_preferences/pop/first/filter 49
 /apply_preferences/release_derivation 90
 /apply_preferences/take 91
 /free_derivations/pop/first/filter 94
 /let_linger 56 44
 /let_linger/first/filter 80
 /pop/first/filter 99
 /settle_identifiers 69
 /settle_identifiers/find_level/as_identifier 38
 /settle_identifiers/find_level/as_identifier/then 100
 /settle_identifiers/find_level/next 69
 /settle_identifiers/find_level/next/first/filter 39
 /settle_identifiers/find_level/pop/first/filter 59
 /settle_identifiers/first/filter 39
 /settle_identifiers/forget_levels 47 8 69
 /settle_identifiers/forget_levels/as_identifier 38
 /settle_identifiers/forget_levels/as_identifier/then 100
 /settle_identifiers/forget_levels/next/first/filter 37 8 69
 /settle_identifiers/next/first/filter 39 39
 /settle_identifiers/unlist 100
cycle::decide 0.97
 / 0 1 100
 /end_lingering/first/filter 100
 /report_output 94 100 50 0
 /report_output/as_identifier 0
 /report_output/next/first/filter 40
cycle::elaborate 1.94
 / - - 100 100 0 0
 /advance 37 51 100 98 96 0 -
 /advance/then 3
 /end_lingering/first/filter 99
 /has 100
 /is_none/is_unknown 40
 /next_work 51 51 5 100
 /next_work/classify 88 51 82 100
 /next_work/classify/is_only_an_operator 0
 /next_work/classify/is_only_an_operator/as_identifier 100
 /next_work/classify/is_only_an_operator/as_identifier/then 100
 /next_work/next/first/filter 45
 /run_wave 50 100 49 99 98 99 1
 /run_wave/acts_on/any/try_fold/next/{{closure}}/next/first/filter 33
 /run_wave/acts_on/any/try_fold/{{closure}} 100
 /run_wave/acts_on/any/try_fold/{{closure}}/{{closure}}/as_identifier 50
 /run_wave/acts_on/any/try_fold/{{closure}}/{{closure}}/as_identifier/then 100
 /run_wave/next 33
cycle::initialize 0.02
dependency::depend_on 0.42
 / 50 49 24 0 6 100 100
 /add_dependency 100 31
 /level_of 0
 /next/first/filter 65
dependency::doom_dependents 0.06
 / 80 0 0
 /cut_below/min 33
dependency::forget_dependency 0.06
 / 86 100
 /next/first/filter 41
dependency::replace_dependency 0.39
 / 12
 /next/first/filter/{{closure}}/ne 55
 /next/next/spec_next 12
derivation::action_of 0.66
 /find 28 62
derivation::firing_state 0.79
derivation::is_earlier_local 1.19
 / 100 100
 /level_of 0
derivation::is_local 4.24
 / 38
derivation::let_go 1.46
 / 21
derivation::new_derivation 0.31
derivation::source_of 0.76
 / 28
derivation::support_of 1.58
 / 65 31
 /find/try_fold/next/{{closure}}/next/first/filter 24
 /find/try_fold/{{closure}} 0
 /find/try_fold/{{closure}}/{{closure}} 4
element::attach 8.76
 / 0
 /allocate_unset/take_cell 8
 /as_identifier 58
 /as_identifier/then 100
 /link 31
element::clear 1.53
 /first/filter 75
element::delete_element 1.56
 /first/filter 89
element::detach 8.33
 / 0
 /as_identifier 58
 /as_identifier/then 100
 /take 46
 /unlink 36
 /unlink/take 63
element::find_element 5.86
 / 39 52 100
 /as_identifier 67
 /as_identifier/then 100
 /find 33 99
 /find/{{closure}} 37 86
element::give 1.45
 /new_element 2
element::hide 5.10
 / 11 100 31 99
 /note_output_change 99
 /proposal_lost 65
 /proposal_lost/selected 26
 /proposal_lost/state_of 93
 /proposal_lost/state_of/then 2
 /unmatch_element 2
 /unmatch_element/first/filter 52
element::show 4.78
 / 100 -
 /match_element 30
 /match_element/as_identifier 73
 /match_element/as_identifier/then 100
 /match_element/offer/first/filter 9 22 100
 /note_output_change 99
element::skip_to 7.35
 / 16 27
excise::disown 0.52
excise::prune 0.07
 / 87 100 15 0 - 85
 /first/filter 80
 /first_clause/as_identifier 53
 /first_clause/as_identifier/then 100
heap::allocate_cell 5.91
 /take_cell 12
heap::extend_heap 3.09
 / 0 100 - 11
heap::free_all 2.07
 /pop/first/filter 64
identifier::allocate_identifier 1.61
identifier::hold 12.90
 /as_identifier 47
 /as_identifier/then 100
identifier::leave_settled 3.49
identifier::new_identifier 1.53
identifier::promote 1.35
 / 49 100
identifier::release 9.24
 /as_identifier 65
 /as_identifier/then 100
identifier::release_identifier 10.80
 / 27 53 94
 /as_identifier 63
 /as_identifier/then 100
identifier::unsettle 5.34
 / 65
identity::forget_identities 0.31
 /pop/first/filter 71
identity::handed_down 1.02
 / 20 21 39
 /as_identifier 66
 /as_identifier/then 100
identity::identity_for 0.20
 /find/try_fold/next/{{closure}}/next/first/filter 27
 /find/try_fold/{{closure}} 46
identity::is_identity 1.71
 /as_identifier 59
 /as_identifier/then 100
 /is_some_and 37
identity::matched 7.12
 / 55
 /as_identifier 57
 /as_identifier/then 100
identity::matched_at 1.56
identity::remember 0.13
identity::representative 0.84
 / 56 73
identity::unify 0.05
 / 42 - 32 0
io::add_input 0.15
 / 31
io::remove_input 0.10
 / 0
join::gate 0.48
 / 11 58 62 100 91
 /next 50
join::is_free 0.69
 / 8 46
 /first/filter 28
 /is_none_or 63
join::join_from_left 15.31
 / 0 - 28 0 - 0 55
 /as_identifier 100
 /as_identifier/then 100
 /extend 3
 /first/filter/{{closure}}/ne 28
 /passes 41 28
 /passes/first_clause/as_identifier 38
 /passes/first_clause/as_identifier/then 100
join::passes_tests 3.70
 /all/try_fold/next/{{closure}}/next/first/filter/{{closure}}/ne 28
 /all/try_fold/{{closure}} 42 54 - 0 54
 /all/try_fold/{{closure}}/{{closure}}/holds 100 38 31 1 0
 /all/try_fold/{{closure}}/{{closure}}/holds/has_type_of/as_integer/then_some 33 0
 /all/try_fold/{{closure}}/{{closure}}/holds/in_order 0
 /all/try_fold/{{closure}}/{{closure}}/holds/in_order/as_integer/then_some 0
 /all/try_fold/{{closure}}/{{closure}}/holds/in_order/between 23 37
join::propagate 5.04
 / 99 100
 /enter 0 3 78 83
 /enter/look_back 75
 /enter/next 25
 /first/filter 31
join::take_another 0.05
 / 100 -
 /pop/first/filter 0
list::search_and_remove 1.59
 /search - 6
 /search/eq 60
listing::listing_for 0.00
node::awaited 2.08
 / 60
node::condition_of 0.44
 / 0 4
note::derive 0.31
 / 17 4 71
 /note_negation 0 25
 /note_negation/is_local_negation - 100 5 0
 /note_negation/is_local_negation/as_identifier 100
 /note_negation/is_local_negation/as_identifier/then 100
 /note_negation/is_local_negation/eq 5
note::equate 0.45
 / 89 68 0
note::note 0.54
note::note_action 0.18
 /keep_action/any/try_fold/next 15
 /keep_action/any/try_fold/{{closure}} 83
 /keep_action/any/try_fold/{{closure}}/{{closure}} 0
 /pop/first/filter 98
note::note_condition 0.42
 / 0 80 56
 /pop/first/filter 93
note::note_element 1.53
 / 47 43 55 14 0 68 28
 /note_local 69 1 54 27 0
 /note_local/note_operator_test 100 100
note::note_ground 0.47
note::note_origin 0.51
 / 12
 /from_operand 41
 /from_operand/then 0
note::note_source 0.86
 / 36 47
 /min 100
note::tuck_sources 0.08
 /carrier_for 50 66
 /carrier_for/find/try_fold/next/{{closure}}/next/first/filter 7
 /carrier_for/find/try_fold/{{closure}} 12
 /carrier_for/find/try_fold/{{closure}}/{{closure}} 8 46
 /first/filter 17
 /pop/first/filter 0
operand::calculate 0.14
 / 100 18 100 - - - - -
 /as_integer/then_some 0
 /integer/then_some 0
operand::evaluate_call 0.14
 / 0
 /from_operand 33
 /from_operand/then 100
operand::evaluate_variable 10.49
 / 1 29
 /look_back 46
operand::made_for 3.11
 / 70
operand::signed_by 0.00
order::draft_chunk 0.01
 / 7 - 100 8 5 0 93 0
 /contains/contains 92
 /find/try_fold/try_fold/next/{{closure}}/next/first/filter 50
 /find/try_fold/try_fold/{{closure}}/{{closure}}/{{closure}} 100
order::next_ground 0.12
 / 19 22 50 37
 /next/{{closure}}/next/first/filter 12
 /precedes/find/try_fold/try_fold/next 9
 /precedes/find/try_fold/try_fold/{{closure}}/{{closure}} 60
 /rank 100 90 25 20 19 100 93 18 36
 /rank/as_identifier 77
 /rank/as_identifier/then 100
 /rank/find/try_fold/next/{{closure}}/next/first/filter 19
 /rank/find/try_fold/{{closure}} 15
pattern::first_test 0.49
 / 0 100
 /first_clause/as_identifier 7
 /first_clause/as_identifier/then 100
pattern::value_of 1.44
 / 0
 /first_clause/as_identifier 41
 /first_clause/as_identifier/then 100
phase::decide_phase 0.97
 / 94 6 0 33 100 100
 /install 100 2 95 90 100 0 -
 /install/choose 100 - - -
 /install/report_names 50 0
 /install/report_names/as_identifier 100
 /install/report_names/as_identifier/then 100
 /reconsider 0 100
 /reconsider/preference_kinds/fold/next/{{closure}}/next/first/filter 37
 /reconsider/selected 94
phase::list_candidates 0.07
 / 32 29 100 97 0 3 20 0 100
 /next 27
phase::update_items 0.07
 / 100
preference::apply_rejects 0.89
 / 0 53
 /next 24
 /reject 1 99 0
 /reject/next 49
preference::discard 0.20
 / 98
preference::retract 3.76
 / 61 93 64
preference::weigh 7.46
 / 50 80 50 53 23 1 100 85
 /preference_kinds/fold/next/{{closure}}/next/first/filter 67
 /proposals_changed/state_of 93
 /proposals_changed/state_of/then 0
procedure::any_has 0.48
 /any/try_fold/next/{{closure}}/next/first/filter/{{closure}}/ne 6
 /any/try_fold/{{closure}} 53
procedure::candidate_for 0.04
 /find 2 68
procedure::drop_candidates 1.04
procedure::gather_candidates 1.02
 / 37 0
 /allocate_unset/take_cell 4
 /preference_kinds/fold/next/{{closure}}/next/first/filter 45
procedure::indifferent_to 0.11
 /any/try_fold/next/{{closure}}/next/first/filter/{{closure}}/ne 50
 /any/try_fold/{{closure}}/{{closure}} 100
procedure::keep 0.43
 / 13 47
 /first/filter 25
procedure::run_filters 1.02
 / 100 96 0 0 68 93 0 100 82 0 0 100 100
 /all_indifferent/all/try_fold/try_fold/next/{{closure}}/next/first/filter 0
 /all_indifferent/all/try_fold/try_fold/{{closure}} 100 100
 /all_indifferent/all/try_fold/try_fold/{{closure}}/{{closure}}/{{closure}}/all/try_fold/next/{{closure}}/next/first/filter 0
 /all_indifferent/all/try_fold/try_fold/{{closure}}/{{closure}}/{{closure}}/all/try_fold/{{closure}} 100
 /all_indifferent/all/try_fold/try_fold/{{closure}}/{{closure}}/{{closure}}/all/try_fold/{{closure}}/{{closure}} 50 100
 /mark_beaten 64 0 0
 /mark_beaten/next/first/filter 49 39
result::add_result 0.08
 / 56 0 90 57
 /set_source/hold_derivation 0
result::collect_results 0.31
 / 16
 /filter 89
 /first/filter 79
 /next 29 79
result::drop_results 0.00
result::end_chunk 0.01
result::fire_again 0.08
 / 96 96
 /note_grounds 100 0
 /note_grounds/element_of 21 0
 /note_grounds/pop/first/filter 7
result::justify_results 0.08
 / 0 49 0 - 0 90 90 0
 /draft_justification 0 95
 /draft_justification/next/first/filter 17
 /is_within_limits 0 -
 /is_within_limits/next/{{closure}}/next/first/filter 100
 /may_learn 100 90 100 100
 /work_of_results 90 95
 /work_of_results/hide_operator 57
 /work_of_results/next/{{closure}}/next/first/filter 15
 /work_of_results/note_tested 2 66 0 57 0 24
 /work_of_results/or_at 0
result::return_object 0.17
 /as_identifier 49
 /as_identifier/then 100
 /filter/{{closure}} 100
result::return_results 0.31
 / 20 73 69 69 73
 /add_dependencies 90 22 77 100 0 93 100 18 27
 /add_dependencies/depend_on_older_values 100 -
 /add_dependencies/filter 96
 /add_dependencies/first/filter 45
 /add_dependencies/match_of 0 0
 /add_dependencies/next 46
 /release_derivation 0
 /summarize 100
revival::digest_match 0.02
 / 17 40 0
revival::revive 0.04
 / 88 0 - -
 /filter 38
 /next 20
 /next/first/filter 0
revival::suspend 0.02
rewrite::rewrite 0.96
 / 0 0 - 27 0
 /first/filter 97
 /from_operand 21
 /from_operand/then 0
 /is_lost 0 -
 /next 25
rewrite::rewrite_all 0.04
 /next/first/filter 16
rewrite::rewrite_operand 2.91
 / 65 6 59 0 0 33 100 6 4 100
 /identify 2 16 69 9 100 39 0
 /identify/as_identifier 92
 /identify/as_identifier/then 100
 /identify/is_some_and/{{closure}} 53
rule::add_rule 0.08
 / 90 90 90 - - 90 100
 /claim_instantiation 0 0
 /claim_instantiation/all/try_fold/next/{{closure}}/next/first/filter 15
 /claim_instantiation/all/try_fold/{{closure}}/{{closure}} 95
 /claim_instantiation/all/try_fold/{{closure}}/{{closure}}/all/try_fold/next 50
 /claim_instantiation/all/try_fold/{{closure}}/{{closure}}/all/try_fold/{{closure}} 100
 /claim_instantiation/classify_beside 0 100
 /claim_instantiation/filter 64
 /claim_instantiation/next 0 21
 /find_production/find_child/find 100 -
 /pop/first/filter 13
rule::firing_rule 0.08
 / 0
selection::forget_selection 1.02
 /release_derivation 100
selection::note_choices 0.48
 / 100
selection::note_preferences 0.00
selection::note_selection 0.00
singleton::unify_singleton 0.10
 / 0
 /find/try_fold/next/{{closure}}/next/first/filter 11
 /find/try_fold/{{closure}}/{{closure}} 85
 /find/try_fold/{{closure}}/{{closure}}/all/try_fold/next 10
 /find/try_fold/{{closure}}/{{closure}}/all/try_fold/{{closure}} 18
 /is_singleton 0
 /is_singleton/find/try_fold/next/{{closure}}/next/first/filter 100
 /is_singleton/has_type_of/as_integer/then_some 100
stack::overturn 0.93
 / 5
 /cut_below/min 100
stack::push_state 0.08
 / 0
 /describe 56 60 39
 /describe/next 69 8
 /furnish/next/first/filter 100
stack::remove_states_below 0.95
 / 6 45 2 0
stack::state_at 1.32
 / 35
successor::bucket_with 0.93
 / 0
 /bucket_of_joins/plus/wrapping_add 66
successor::offer_from 5.35
 / 60
 /first/filter 32
 /join_from_right 65 67 5 19
 /join_from_right/memory_of 36
 /join_from_right/next 56
 /join_from_right/passes 63 22
 /join_from_right/passes/first_clause/as_identifier 86
 /join_from_right/passes/first_clause/as_identifier/then 100
support::classify_match 0.58
 / 14 39 0 19 5 66
 /note_tested 5 39 1 49 1 18
support::target 0.21
 / 17
support::work_of 0.44
 / 70 41 0 - - 3
 /next/{{closure}}/next/first/filter 35
token::count_blocker 0.07
 / 24 41 39
token::delete_tokens 4.57
 / 33
 /delete_leaf 1 23 0
 /delete_leaf/take 82
 /delete_leaf/then 1
 /delete_leaf/unmatch 4 1
 /delete_leaf/withdraw/remove_quickly/search 64 0
 /first/filter 45 83
 /take 51
token::dequeue 0.06
 / 71
token::emit 13.60
 /next 49
 /queue_token 77 98 0
token::new_token 14.36
 / 2
 /allocate_unset/take_cell 8
token::queue_in_conjunction 0.07
 / 27 63
token::requeue 0.32
 / 22 100
 /withdraw/remove_quickly/search 61 21
token::resolve 10.28
 / 74
 /look_up 51
 /look_up/look_back 47
variable::is_unbound 1.77
 /as_identifier 77
 /as_identifier/then 100
 /is_some_and 65
variable::mention 1.56
 / 81
variable::set_variable 1.30
 /as_identifier 54
 /as_identifier/then 100
variable::stand_in 2.88
 / 41 0
 /as_identifier 47
 /as_identifier/then 100
 /filter 67
variable::variablize 0.54
 / 96
variable::variablize_field 1.04
 / 1 9 0
 /as_identifier 26
 /as_identifier/then 100
